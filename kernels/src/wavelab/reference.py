"""The CPU reference: the same results, written plainly and sharing nothing with the cores."""

from __future__ import annotations

import math
from collections.abc import Sequence

Grid = Sequence[Sequence[float]]

_COEFFICIENTS = {
    2: [-2, 1.0],
    4: [-5 / 2, 4 / 3, -1 / 12],
    8: [-205 / 72, 8 / 5, -1 / 5, 8 / 315, -1 / 560],
}


def _laplacian(field: Grid, row: int, column: int, order: int) -> float:
    total = 0.0
    for offset in range(-order // 2, order // 2 + 1):
        for y, x in ((row + offset, column), (row, column + offset)):
            if 0 <= y < len(field) and 0 <= x < len(field[0]):
                total += _COEFFICIENTS[order][abs(offset)] * field[y][x]
    return total


def propagate(previous: Grid, current: Grid, courant: Grid, steps: int, order: int = 4) -> Grid:
    for _ in range(steps):
        following = [
            [
                2 * value - previous[y][x] + courant[y][x] * _laplacian(current, y, x, order)
                for x, value in enumerate(row)
            ]
            for y, row in enumerate(current)
        ]
        previous, current = current, following
    return current


def convolve(signal: Grid, weight: Grid, bias: Sequence[float], silu: bool = False) -> Grid:
    result = []
    for samples, weights, offset in zip(signal, weight, bias):
        padded = [0.0] * (len(weights) - 1) + list(samples)
        sums = [offset + sum(w * v for w, v in zip(weights, padded[t:])) for t in range(len(samples))]
        result.append([value / (1 + math.exp(-value)) for value in sums] if silu else sums)
    return result
