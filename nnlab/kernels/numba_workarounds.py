"""Everything that leans on numba's undocumented settings. No other file imports numba.

``tests/test_numba_workarounds.py`` checks the effect of each. Run it before raising the bound on numba's version.
"""

import pickle
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from importlib import import_module
from typing import Any, cast

import numpy as np

_numba: Any = import_module("numba")  # Its type stubs lack the options used here.

# A literal 0 has a type of its own in numba, so a helper that is passed one would be compiled a second time.
FROM_START: int = np.int64(0)  # type: ignore[assignment]

_FOR_KERNELS = {
    "error_model": "numpy",
    "_nrt": False,  # No counting of references to arrays, which would cost more than these short bodies do.
    "no_cpython_wrapper": True,  # The entry point for Python takes longer to compile than the body.
    "no_cfunc_wrapper": True,
}


def on_compile(before: Callable[[Callable[..., Any]], None], after: Callable[[], None]) -> None:
    """``before`` is told each function that numba starts to compile. One from the cache does not count."""
    events: Any = import_module("numba.core.event")

    class Listener(events.Listener):
        def on_start(self, event: Any) -> None:
            before(event.data["dispatcher"].py_func)

        def on_end(self, event: Any) -> None:
            after()

    events.register("numba:compile", Listener())


@contextmanager
def _caching_in(folder: str) -> Iterator[None]:
    """numba has one cache folder for the whole process, which it reads when a function is decorated."""
    usual_folder = _numba.config.CACHE_DIR
    _numba.config.CACHE_DIR = folder
    try:
        yield
    finally:
        _numba.config.CACHE_DIR = usual_folder


class _ForgivingCache(import_module("numba.core.caching").FunctionCache):  # type: ignore[misc]
    """A full disk or a power cut can leave half a file, on which numba would fail at every start."""

    def load_overload(self, signature: Any, context: Any) -> Any:
        try:
            return super().load_overload(signature, context)
        except pickle.UnpicklingError, EOFError:
            self.flush()  # The kernel is then compiled and saved again.
            return None


def compile_for_python[Function: Callable[..., Any]](
    function: Function, *, cache_folder: str, frees_gil: bool
) -> Function:
    """Compile on the first call, and keep the machine code in ``cache_folder``."""
    decorator = _numba.njit(
        nogil=frees_gil,
        error_model="numpy",  # Dividing by zero gives infinity, with no check that would stop a loop vectorising.
        no_cfunc_wrapper=True,  # An entry point for C, which would only take time to compile.
    )
    kernel = decorator(function)
    with _caching_in(cache_folder):
        kernel._cache = _ForgivingCache(function)  # In place of the one that cache=True would give it.
    return cast(Function, kernel)


def compile_for_kernels[Function: Callable[..., Any]](function: Function, *, inline: bool) -> Function:
    """Compile a function that only compiled code can call, and that cannot allocate."""
    return cast(Function, _numba.njit(**_FOR_KERNELS, forceinline=inline)(function))


def one_or_other[Function: Callable[..., Any]](special_class: type, special: Function, general: Function) -> Function:
    """A helper that is ``special`` if its first argument is a tuple of this class, and otherwise ``general``.

    The choice is made while compiling, so the other one is not compiled.
    """

    def choose(first: Any, *others: Any) -> Any:
        return (special if isinstance(first, special_class) else general)(first, *others)

    @_numba.extending.overload(choose, jit_options={**_FOR_KERNELS, "forceinline": True})
    def choose_by_type(first, *others):  # type: ignore[no-untyped-def]
        chosen = special if first.instance_class is special_class else general
        return lambda first, *others: chosen(first, *others)

    return cast(Function, choose)
