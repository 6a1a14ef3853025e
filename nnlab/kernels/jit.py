"""How kernels are compiled: a decorator for each kind of function, and some small tools for fast loops."""

import logging
from collections.abc import Callable
from functools import cache
from typing import Any

import numpy as np

from nnlab.kernels.cache import CACHE_FOLDER
from nnlab.kernels.numba_workarounds import compile_for_kernels, compile_for_python, on_compile
from nnlab.stopping import forgive_time

COMPILING = "nnlab is compiling for this computer, which takes some seconds. Each part is compiled only once."


@cache
def _say_once() -> None:
    logging.getLogger("nnlab.compiling").warning(COMPILING)


def _notice_compile(function: Callable[..., object]) -> None:
    if str(function.__module__).startswith("nnlab."):
        _say_once()


on_compile(before=_notice_compile, after=forgive_time)


def kernel[Function: Callable[..., Any]](function: Function) -> Function:
    """Compile a function that Python calls. It frees the GIL, so plain threads run it on all cores."""
    return compile_for_python(function, cache_folder=CACHE_FOLDER, frees_gil=True)


def brief_kernel[Function: Callable[..., Any]](function: Function) -> Function:
    """A kernel that is over sooner than the GIL could change hands, and so keeps it."""
    return compile_for_python(function, cache_folder=CACHE_FOLDER, frees_gil=False)


def helper[Function: Callable[..., Any]](function: Function) -> Function:
    """Compile a function that only kernels call. It can neither allocate nor return an array."""
    return compile_for_kernels(function, inline=False)


def inlined[Function: Callable[..., Any]](function: Function) -> Function:
    """A helper that is copied into its caller, so that constant arguments fold away."""
    return compile_for_kernels(function, inline=True)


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


@inlined
def stored_whole[Number: float](value: Number) -> Number:
    """For ``out[i] = smaller(x, out[i])``. Adding 0 keeps LLVM from storing only the values that change.

    Such a masked store takes AMD's processors several times as long as a plain one.
    """
    return value + type(value)(0)  # type: ignore[return-value]
