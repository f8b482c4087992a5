// The C ABI. Arrays are the host's, in row order. Each call returns 0, or a CUDA error number.
#pragma once

#ifdef __cplusplus
#define WAVELAB_API extern "C" __attribute__((visibility("default")))
#else
#define WAVELAB_API
#endif

// What a call returns for arguments that it does not take: cudaErrorInvalidValue.
#define WAVELAB_INVALID_VALUE 1

WAVELAB_API int wavelab_abi();

// Advances a pressure field by `steps`, with zero beyond the edges. `courant` holds (v dt / dx)^2 for
// each cell. `order` is 2, 4 or 8, and `bytes` is 4 for float or 8 for double.
WAVELAB_API int wavelab_propagate(void* previous, void* current, const void* courant, int rows, int columns,
                                  int order, int steps, int bytes);

// output[c][t] = bias[c] + the sum over k of weight[c][k] * input[c][t - (width - 1) + k], through SiLU
// if `activate`. `width` is 2, 3 or 4.
WAVELAB_API int wavelab_convolve(void* output, const void* input, const void* weight, const void* bias,
                                 int channels, int length, int width, int activate, int bytes);
