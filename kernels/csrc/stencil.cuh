#pragma once

#include "dispatch.h"

namespace wavelab {

constexpr int tile = 16;

// Overwrites `previous` with the next time step. A block loads its tile, with a halo, once.
template <typename T, int Radius>
__global__ void acoustic_step(T* previous, const T* current, const T* courant, int rows, int columns) {
    constexpr int side = tile + (2 * Radius);
    __shared__ T field[side * side];  // NOLINT(modernize-avoid-c-arrays): shared memory takes no std::array
    const int top = static_cast<int>(blockIdx.y) * tile;
    const int left = static_cast<int>(blockIdx.x) * tile;
    const int y = static_cast<int>(threadIdx.y);
    const int x = static_cast<int>(threadIdx.x);
    for (int i = (y * tile) + x; i < side * side; i += tile * tile) {
        const int row = top + (i / side) - Radius;
        const int column = left + (i % side) - Radius;
        field[i] = row >= 0 && row < rows && column >= 0 && column < columns
                       ? current[(row * columns) + column]
                       : T{};
    }
    __syncthreads();
    if (top + y >= rows || left + x >= columns) return;

    const int middle = ((y + Radius) * side) + x + Radius;
    T laplacian = 2 * T(coefficient<Radius>(0)) * field[middle];
#pragma unroll
    for (int d = 1; d <= Radius; ++d) {
        laplacian += T(coefficient<Radius>(d)) * (field[middle - d] + field[middle + d] +
                                                  field[middle - (d * side)] + field[middle + (d * side)]);
    }
    const int cell = ((top + y) * columns) + left + x;
    previous[cell] = (2 * field[middle]) - previous[cell] + (courant[cell] * laplacian);
}

}  // namespace wavelab
