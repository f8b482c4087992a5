namespace wavelab {

__device__ double silu(double value) { return value / (1 + exp(-value)); }

}  // namespace wavelab
