#include "convolution.cuh"
#include "device_array.cuh"

int wavelab_convolve(void* output, const void* input, const void* weight, const void* bias, int channels,
                     int length, int width, int activate, int bytes) {
    using namespace wavelab;
    if (channels <= 0 || length <= 0) return WAVELAB_INVALID_VALUE;
    return dispatch<2, 3, 4>(bytes, width, [&](auto zero, auto chosen) {
        using T = decltype(zero);
        const auto count = static_cast<std::size_t>(channels);
        cudaError_t status = cudaSuccess;
        const DeviceArray<T> result(nullptr, count * length, status);
        const DeviceArray<T> signal(input, count * length, status);
        const DeviceArray<T> weights(weight, count * width, status);
        const DeviceArray<T> biases(bias, count, status);
        if (status != cudaSuccess) return static_cast<int>(status);
        const dim3 grid((length + convolution_block - 1) / convolution_block, channels);
        causal_convolution<T, decltype(chosen)::value><<<grid, convolution_block>>>(
            result.data(), signal.data(), weights.data(), biases.data(), length, activate != 0);
        result.copy_to(output);
        return static_cast<int>(status);
    });
}
