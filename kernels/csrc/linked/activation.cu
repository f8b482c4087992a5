namespace wavelab {

// NOLINTNEXTLINE(misc-use-internal-linkage): declared in convolution.cuh
__device__ double silu(double value) { return value / (1 + exp(-value)); }

}  // namespace wavelab
