// The benchmark's workload: several leapfrog steps fused in registers, for each of many variants.
#pragma once

template <int Variant>
__global__ void fused_steps(float* field, const float* speed, int size) {
    constexpr int width = 12 + (Variant % 5);
    constexpr int steps = 5 + (Variant % 3);
    const int first = static_cast<int>((blockIdx.x * blockDim.x) + threadIdx.x) * width;
    if (first + width > size) return;
    float now[width];
    float before[width];
#pragma unroll
    for (int i = 0; i < width; ++i) before[i] = now[i] = field[first + i];
#pragma unroll
    for (int step = 0; step < steps; ++step) {
#pragma unroll
        for (int i = 0; i < width; ++i) {
            const float curvature = now[(i + 1) % width] - (2 * now[i]) + now[(i + width - 1) % width];
            const float damping = expf(-fabsf(now[i]) * (Variant + step));
            before[i] = (2 * now[i]) - before[i] + (speed[first + i] * curvature * damping);
        }
#pragma unroll
        for (int i = 0; i < width; ++i) {
            const float next = before[i];
            before[i] = now[i];
            now[i] = next;
        }
    }
#pragma unroll
    for (int i = 0; i < width; ++i) field[first + i] = now[i];
}
