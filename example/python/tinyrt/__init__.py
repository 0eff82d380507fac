"""Runs tinyrt's operators on matrices given as sequences of rows."""

from __future__ import annotations

import ctypes
from collections.abc import Sequence
from pathlib import Path

__all__ = ["Error", "run", "version"]


class Error(RuntimeError):
    """The library refused or failed a call."""


class _Tensor(ctypes.Structure):
    _fields_ = [("data", ctypes.POINTER(ctypes.c_float)), ("rows", ctypes.c_size_t), ("cols", ctypes.c_size_t)]


def _load() -> ctypes.CDLL:
    here = Path(__file__).parent
    for name in ("libtinyrt.so.1", "tinyrt.dll", "libtinyrt.1.dylib"):
        if (here / name).exists():
            return ctypes.CDLL(str(here / name))
    raise ImportError(f"the tinyrt library is not in {here}: install the wheel rather than importing the source")


_library = _load()
_library.tinyrt_version.restype = ctypes.c_char_p
_library.tinyrt_status_text.restype = ctypes.c_char_p


def _check(status: int) -> None:
    if status != 0:
        raise Error(_library.tinyrt_status_text(status).decode())


def _tensor(matrix: Sequence[Sequence[float]]) -> _Tensor:
    cols = len(matrix[0]) if matrix else 0
    if any(len(row) != cols for row in matrix):
        raise ValueError("the rows differ in length")
    values = [value for row in matrix for value in row]
    return _Tensor((ctypes.c_float * len(values))(*values), len(matrix), cols)


def version() -> str:
    """Returns the native library's version."""
    return str(_library.tinyrt_version().decode())


def run(op: str, *inputs: Sequence[Sequence[float]], backend: str = "cpu") -> list[list[float]]:
    """Runs one operator, such as "Relu" or "Dense", and returns its output."""
    tensors = (_Tensor * len(inputs))(*map(_tensor, inputs))
    count = ctypes.c_size_t(len(inputs))
    output = _Tensor()
    _check(_library.tinyrt_output_shape(op.encode(), tensors, count, ctypes.byref(output)))
    values = (ctypes.c_float * (output.rows * output.cols))()
    output.data = values
    _check(_library.tinyrt_run(backend.encode(), op.encode(), tensors, count, ctypes.byref(output)))
    return [values[start : start + output.cols] for start in range(0, len(values), output.cols)]
