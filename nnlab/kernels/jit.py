"""How kernels are compiled and where the compiled code is kept."""

import hashlib
import os
import tempfile
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar, cast

import numba
import numpy as np
from platformdirs import user_cache_dir

Function = TypeVar("Function", bound=Callable[..., Any])


def _cache_folder() -> str:
    """One folder per state of the sources: numba misses a change in a helper that lives in another file."""
    sources = b"".join(path.read_bytes() for path in sorted(Path(__file__).parent.glob("*.py")))
    folder = Path(numba.config.CACHE_DIR or user_cache_dir("nnlab")) / hashlib.sha256(sources).hexdigest()[:16]
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError:
        return tempfile.mkdtemp(prefix="nnlab-")
    return str(folder) if os.access(folder, os.W_OK) else tempfile.mkdtemp(prefix="nnlab-")


CACHE_FOLDER = _cache_folder()


def kernel(function: Function) -> Function:
    """Compile a function that Python calls. It frees the GIL, so plain threads run it on all cores."""
    others, numba.config.CACHE_DIR = numba.config.CACHE_DIR, CACHE_FOLDER
    try:
        compile_ = numba.njit(cache=True, nogil=True, error_model="numpy", no_cfunc_wrapper=True)
        return cast(Function, compile_(function))
    finally:
        numba.config.CACHE_DIR = others


def _for_kernels(function: Function, inline: bool) -> Function:
    # Without the runtime there is no reference counting, which would cost more than these short bodies do.
    compile_ = numba.njit(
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
