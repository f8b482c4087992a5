#include "device_array.cuh"
#include "stencil.cuh"

int wavelab_propagate(void* previous, void* current, const void* courant, int rows, int columns, int order,
                      int steps, int bytes) {
    using namespace wavelab;
    if (rows <= 0 || columns <= 0 || steps < 0) return WAVELAB_INVALID_VALUE;
    return dispatch<2, 4, 8>(bytes, order, [&](auto zero, auto chosen) {
        using T = decltype(zero);
        const std::size_t cells = static_cast<std::size_t>(rows) * columns;
        cudaError_t status = cudaSuccess;
        const DeviceArray<T> even(previous, cells, status);
        const DeviceArray<T> odd(current, cells, status);
        const DeviceArray<T> speeds(courant, cells, status);
        const dim3 grid((columns + tile - 1) / tile, (rows + tile - 1) / tile);
        for (int step = 0; step < steps && status == cudaSuccess; ++step) {
            acoustic_step<T, decltype(chosen)::value / 2><<<grid, dim3(tile, tile)>>>(
                (step % 2 == 0 ? even : odd).data(), (step % 2 == 0 ? odd : even).data(), speeds.data(), rows,
                columns);
        }
        (steps % 2 == 0 ? even : odd).copy_to(previous);
        (steps % 2 == 0 ? odd : even).copy_to(current);
        return static_cast<int>(status);
    });
}
