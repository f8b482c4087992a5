#include <ATen/cuda/CUDAContext.h>
#include <c10/cuda/CUDAException.h>
#include <c10/cuda/CUDAGuard.h>
#include <torch/csrc/utils/pybind.h>

#include "../csrc/convolution.cuh"

namespace {

constexpr int width = 4;

at::Tensor convolve(const at::Tensor& signal, const at::Tensor& weight, const at::Tensor& bias) {
    for (const at::Tensor& tensor : {signal, weight, bias}) {
        TORCH_CHECK(tensor.is_cuda() && tensor.is_contiguous() && tensor.size(0) == signal.size(0),
                    "expected contiguous CUDA tensors, with a row for each channel");
    }
    TORCH_CHECK(weight.size(1) == width, "expected 4 weights for each channel");
    const c10::cuda::CUDAGuard guard(signal.device());
    at::Tensor output = signal.new_empty(signal.sizes());
    const int length = static_cast<int>(signal.size(1));
    const dim3 grid((length + wavelab::convolution_block - 1) / wavelab::convolution_block, signal.size(0));
    wavelab::causal_convolution<float, width>
        <<<grid, wavelab::convolution_block, 0, at::cuda::getCurrentCUDAStream()>>>(
            output.data_ptr<float>(), signal.data_ptr<float>(), weight.data_ptr<float>(),
            bias.data_ptr<float>(), length, false);
    C10_CUDA_KERNEL_LAUNCH_CHECK();
    return output;
}

}  // namespace

PYBIND11_MODULE(TORCH_EXTENSION_NAME, module) { module.def("convolve", &convolve); }
