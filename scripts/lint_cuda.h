// What nvcc declares before every file, so that clang-tidy can parse CUDA without a whole toolkit.
#pragma once

#define __CUDACC__
#include <__clang_cuda_builtin_vars.h>
#include <crt/host_defines.h>
#undef __CUDACC__
#undef __noinline__
#include <cmath>
#include <cuda_runtime.h>
#define __CUDACC__

extern "C" int cudaConfigureCall(dim3, dim3, size_t = 0, cudaStream_t = nullptr);
extern "C" unsigned __cudaPushCallConfiguration(dim3, dim3, size_t = 0, cudaStream_t = nullptr);
extern "C" __device__ double exp(double);
