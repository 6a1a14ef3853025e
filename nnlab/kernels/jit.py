"""How kernels are compiled."""

from collections.abc import Callable
from importlib import import_module
from typing import Any, TypeVar, cast

import numpy as np

from nnlab.kernels.cache import CACHE_FOLDER

_numba: Any = import_module("numba")  # Its type stubs lack the options used here.
Function = TypeVar("Function", bound=Callable[..., Any])


def _for_python(function: Function, frees_gil: bool) -> Function:
    others, _numba.config.CACHE_DIR = _numba.config.CACHE_DIR, CACHE_FOLDER
    try:
        compile_ = _numba.njit(cache=True, nogil=frees_gil, error_model="numpy", no_cfunc_wrapper=True)
        return cast(Function, compile_(function))
    finally:
        _numba.config.CACHE_DIR = others


def kernel(function: Function) -> Function:
    """Compile a function that Python calls. It frees the GIL, so plain threads run it on all cores."""
    return _for_python(function, frees_gil=True)


def brief_kernel(function: Function) -> Function:
    """A kernel that is over sooner than the GIL could change hands, and so keeps it."""
    return _for_python(function, frees_gil=False)


def _for_kernels(function: Function, inline: bool) -> Function:
    # Without the runtime there is no reference counting, which would cost more than these short bodies do.
    compile_ = _numba.njit(
        error_model="numpy", _nrt=False, forceinline=inline, no_cpython_wrapper=True, no_cfunc_wrapper=True
    )
    return cast(Function, compile_(function))


def helper(function: Function) -> Function:
    """Compile a function that only kernels call. It cannot allocate."""
    return _for_kernels(function, inline=False)


def inlined(function: Function) -> Function:
    """A helper that is copied into its caller, so that constant arguments fold away."""
    return _for_kernels(function, inline=True)


@inlined
def unsigned(index: int) -> int:
    """An index that cannot count from the end. A loop over such indices vectorises."""
    return np.uint64(index)  # type: ignore[return-value]


@inlined
def larger(a: float, b: float) -> float:
    """One instruction, where ``max`` spends several on NaN."""
    return a if a > b else b


@inlined
def smaller(a: float, b: float) -> float:
    return a if a < b else b


FROM_START: int = np.int64(0)  # type: ignore[assignment]  # For a literal 0, numba would compile a helper once more.
