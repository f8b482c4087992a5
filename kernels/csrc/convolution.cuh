#pragma once

#include "dispatch.h"

namespace wavelab {

constexpr int convolution_block = 128;

#ifdef WAVELAB_LINKED_ACTIVATION
// Defined in linked/activation.cu, so that it takes a device link to call it.
__device__ double silu(double value);
#else
__device__ inline double silu(double value) { return value / (1 + exp(-value)); }
#endif

template <typename T, int Width>
__global__ void causal_convolution(T* output, const T* input, const T* weight, const T* bias, int length,
                                   bool activate) {
    const int channel = static_cast<int>(blockIdx.y);
    const int time = static_cast<int>((blockIdx.x * blockDim.x) + threadIdx.x);
    if (time >= length) return;
    T sum = bias[channel];
#pragma unroll
    for (int k = 0; k < Width; ++k) {
        const int source = time - (Width - 1) + k;
        if (source >= 0) sum += weight[(channel * Width) + k] * input[(channel * length) + source];
    }
    output[(channel * length) + time] = activate ? T(silu(sum)) : sum;
}

}  // namespace wavelab
