// Turns run-time arguments into template arguments, and holds what the GPU and the CPU share.
#pragma once

#include <type_traits>

#include "wavelab.h"

#ifdef __CUDACC__
#define WAVELAB_EVERYWHERE __host__ __device__
#else
#define WAVELAB_EVERYWHERE
#endif

namespace wavelab {

// Calls run(T{}, integral_constant<int, choice>{}), where T has that many bytes.
template <int... Choices, typename Run>
int dispatch(int bytes, int choice, Run run) {
    int status = WAVELAB_INVALID_VALUE;
    const auto run_if_chosen = [&](auto constant) {
        if (constant == choice && bytes == sizeof(float)) status = run(float{}, constant);
        if (constant == choice && bytes == sizeof(double)) status = run(double{}, constant);
    };
    (run_if_chosen(std::integral_constant<int, Choices>{}), ...);
    return status;
}

// The central difference for a second derivative, `distance` cells from the middle.
template <int Radius>
WAVELAB_EVERYWHERE constexpr double coefficient(int distance) {
    if (distance == 0) return Radius == 1 ? -2.0 : (Radius == 2 ? -5.0 / 2 : -205.0 / 72);
    double value = 2.0 / (distance * distance);
    for (int i = 1; i <= distance; ++i) value *= static_cast<double>(Radius - i + 1) / (Radius + i);
    return distance % 2 == 1 ? value : -value;
}

}  // namespace wavelab
