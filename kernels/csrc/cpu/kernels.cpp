// The same C ABI with no GPU, for a CPU core.
#include <algorithm>
#include <cmath>

#include "../dispatch.h"

int wavelab_propagate(void* previous, void* current, const void* courant, int rows, int columns, int order,
                      int steps, int bytes) {
    if (rows <= 0 || columns <= 0 || steps < 0) return WAVELAB_INVALID_VALUE;
    return wavelab::dispatch<2, 4, 8>(bytes, order, [&](auto zero, auto chosen) {
        using T = decltype(zero);
        constexpr int radius = decltype(chosen)::value / 2;
        T* before = static_cast<T*>(previous);
        T* now = static_cast<T*>(current);
        const auto at = [&](int row, int column) {
            return row >= 0 && row < rows && column >= 0 && column < columns ? now[(row * columns) + column]
                                                                             : zero;
        };
        const int cells = rows * columns;
        for (int step = 0; step < steps; ++step) {
#pragma omp parallel for
            for (int cell = 0; cell < cells; ++cell) {
                const int row = cell / columns;
                const int column = cell % columns;
                T laplacian = 0;
                for (int d = -radius; d <= radius; ++d) {
                    laplacian += T(wavelab::coefficient<radius>(std::abs(d))) *
                                 (at(row + d, column) + at(row, column + d));
                }
                before[cell] =
                    (2 * now[cell]) - before[cell] + (static_cast<const T*>(courant)[cell] * laplacian);
            }
            std::swap_ranges(before, before + cells, now);
        }
        return 0;
    });
}

int wavelab_convolve(void* output, const void* input, const void* weight, const void* bias, int channels,
                     int length, int width, int activate, int bytes) {
    if (channels <= 0 || length <= 0) return WAVELAB_INVALID_VALUE;
    return wavelab::dispatch<2, 3, 4>(bytes, width, [&](auto zero, auto /*chosen*/) {
        using T = decltype(zero);
        for (int cell = 0; cell < channels * length; ++cell) {
            const int channel = cell / length;
            T sum = static_cast<const T*>(bias)[channel];
            for (int back = 0; back < width && back <= cell % length; ++back) {
                sum += static_cast<const T*>(weight)[(channel * width) + width - 1 - back] *
                       static_cast<const T*>(input)[cell - back];
            }
            static_cast<T*>(output)[cell] = activate != 0 ? sum / (1 + std::exp(-sum)) : sum;
        }
        return 0;
    });
}
