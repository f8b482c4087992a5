"""`python -m wavelab.selftest` compares every kernel with the CPU reference."""

from __future__ import annotations

import random
import sys

import wavelab
from wavelab import reference

TOLERANCES = {"f": 1e-4, "d": 1e-12}


def _random_grid(rows: int, columns: int, low: float = -1.0, high: float = 1.0) -> list[list[float]]:
    return [[random.uniform(low, high) for _ in range(columns)] for _ in range(rows)]


def _agrees(name: str, dtype: str, actual: reference.Grid, expected: reference.Grid) -> bool:
    errors = [abs(a - b) for ours, theirs in zip(actual, expected) for a, b in zip(ours, theirs)]
    agrees = all(error <= TOLERANCES[dtype] for error in errors)
    print(f"{name} {dtype}: largest error {max(errors):.1e}{'' if agrees else ', WRONG'}")
    return agrees


def main() -> int:
    random.seed(1)
    results = []
    # Sizes that no block size divides, so that the edges are tried too.
    fields = _random_grid(21, 37), _random_grid(21, 37), _random_grid(21, 37, 0.05, 0.2)
    signal, bias = _random_grid(3, 150), _random_grid(1, 3)[0]
    for dtype in TOLERANCES:
        for order, steps in ((2, 4), (4, 5), (8, 3)):
            actual = wavelab.propagate(*fields, steps, order, dtype)
            results.append(
                _agrees(
                    f"stencil of order {order}", dtype, actual, reference.propagate(*fields, steps, order)
                )
            )
        for width in (2, 3, 4):
            weight, silu = _random_grid(3, width), width != 3
            actual = wavelab.convolve(signal, weight, bias, silu, dtype)
            results.append(
                _agrees(
                    f"convolution of width {width}",
                    dtype,
                    actual,
                    reference.convolve(signal, weight, bias, silu),
                )
            )
    print(f"{sum(results)} of {len(results)} kernels match the CPU reference")
    return 0 if all(results) else 1


if __name__ == "__main__":
    sys.exit(main())
