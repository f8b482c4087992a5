"""A 2-D acoustic stencil and a causal 1-D convolution, on the GPU.

Grids are lists of rows. `dtype` is "f" for float or "d" for double.
"""

from __future__ import annotations

import ctypes
import functools
import importlib
from array import array
from collections.abc import Sequence

__all__ = ["convolve", "is_available", "propagate"]

Grid = Sequence[Sequence[float]]
_ABI = 1


def is_available() -> bool:
    # relctl writes this module into the wheel.
    return bool(importlib.import_module("wavelab._loader").is_available(abi=_ABI))


@functools.cache
def _core() -> ctypes.CDLL:
    core: ctypes.CDLL = importlib.import_module("wavelab._loader").load(abi=_ABI)
    return core


def _flat(grid: Grid, rows: int, columns: int, dtype: str) -> array[float]:
    if dtype not in ("f", "d") or len(grid) != rows or any(len(row) != columns for row in grid):
        raise ValueError(f"expected {rows} rows of {columns} numbers, and a dtype of 'f' or 'd'")
    return array(dtype, (value for row in grid for value in row))


def _rows(values: array[float], columns: int) -> list[list[float]]:
    return [values[start : start + columns].tolist() for start in range(0, len(values), columns)]


def _call(name: str, arrays: Sequence[array[float]], *numbers: int) -> None:
    pointers = (ctypes.c_void_p(each.buffer_info()[0]) for each in arrays)
    status = getattr(_core(), name)(*pointers, *numbers, arrays[0].itemsize)
    if status != 0:
        raise RuntimeError(f"{name} failed with CUDA error {status}")


def propagate(
    previous: Grid, current: Grid, courant: Grid, steps: int, order: int = 4, dtype: str = "f"
) -> list[list[float]]:
    """The pressure after `steps` more time steps. `courant` holds (v dt / dx)^2; `order` is 2, 4 or 8."""
    rows, columns = len(current), len(current[0])
    arrays = [_flat(grid, rows, columns, dtype) for grid in (previous, current, courant)]
    _call("wavelab_propagate", arrays, rows, columns, order, steps)
    return _rows(arrays[1], columns)


def convolve(
    signal: Grid, weight: Grid, bias: Sequence[float], silu: bool = False, dtype: str = "f"
) -> list[list[float]]:
    """Convolves each channel with its own 2 to 4 weights, looking only backwards in time."""
    channels, length, width = len(signal), len(signal[0]), len(weight[0])
    arrays = [
        _flat(signal, channels, length, dtype),
        _flat(signal, channels, length, dtype),
        _flat(weight, channels, width, dtype),
        _flat([bias], 1, channels, dtype),
    ]
    _call("wavelab_convolve", arrays, channels, length, width, int(silu))
    return _rows(arrays[0], length)
