"""Each undocumented numba setting still has its effect. Where it can, a test shows plain numba lacking that effect."""

import ast
import re
from pathlib import Path
from typing import NamedTuple

import numba
import numpy as np
import pytest
from numba.core.errors import NumbaError

import nnlab
from nnlab.kernels.jit import helper, inlined, smaller, stored_whole, unsigned
from nnlab.kernels.numba_workarounds import FROM_START, compile_for_python, one_or_other


def first_value(values):
    return values[0]


def itself(values):
    return values


def allocates(values):
    return np.zeros(3)[0] + values[0]


def long_function():
    """One that the compiler would not inline unasked."""
    namespace = {"np": np}
    steps = "".join(f"    x = np.sin(x) + np.cos(x + {step})\n" for step in range(50))
    exec(f"def many_steps(values):\n    x = values[0]\n{steps}    return x", namespace)
    return namespace["many_steps"]


def call_from_compiled_code(function, argument):
    """Returns the caller. It calls twice, since a compiler gladly inlines a function that has only one call."""
    caller = numba.njit(lambda values: (function(values), function(values[1:])))
    caller(argument)
    return caller


def llvm_code(function):
    return function.inspect_llvm(function.signatures[0])


def entry_points(function):
    """The languages, besides numba's own, from which the compiled function can be called."""
    definitions = " ".join(re.findall(r"(?m)^define .*", llvm_code(function)))
    return {language for language in ("cpython", "cfunc") if language in definitions}


def test_a_kernel_is_cached_in_the_given_folder_and_loaded_from_there(tmp_path):
    compile_for_python(first_value, cache_folder=str(tmp_path), frees_gil=True)(np.ones(2))
    assert list(tmp_path.rglob("*first_value*.nbc"))

    again = compile_for_python(first_value, cache_folder=str(tmp_path), frees_gil=True)
    again(np.ones(2))
    assert again.stats.cache_hits.total() == 1


@pytest.mark.parametrize("ending", ["nbc", "nbi"])
@pytest.mark.parametrize("share_left", [0, 0.5])
def test_a_kernel_whose_file_is_cut_short_is_compiled_and_saved_again(tmp_path, ending, share_left):
    def start():
        kernel = compile_for_python(first_value, cache_folder=str(tmp_path), frees_gil=True)
        return kernel(np.full(2, 7.0)), kernel.stats.cache_hits.total()

    start()
    (file,) = tmp_path.rglob(f"*.{ending}")
    whole = file.read_bytes()
    file.write_bytes(whole[: int(share_left * len(whole))])
    assert [start(), start()] == [(7, 0), (7, 1)]


def test_other_peoples_functions_keep_their_cache_folder(tmp_path, monkeypatch):
    monkeypatch.setattr(numba.config, "CACHE_DIR", str(tmp_path / "theirs"))
    compile_for_python(first_value, cache_folder=str(tmp_path / "ours"), frees_gil=True)
    assert Path(numba.njit(cache=True)(first_value).stats.cache_path).is_relative_to(tmp_path / "theirs")


def test_only_the_entry_points_that_are_used_are_compiled(tmp_path):
    plain = numba.njit(first_value)
    our_kernel = compile_for_python(first_value, cache_folder=str(tmp_path), frees_gil=True)
    our_helper = helper(first_value)
    for function in (plain, our_kernel, our_helper):
        call_from_compiled_code(function, np.ones(2))

    assert entry_points(plain) == {"cpython", "cfunc"}
    assert entry_points(our_kernel) == {"cpython"}
    assert entry_points(our_helper) == set()


@pytest.mark.parametrize(("decorator", "counts"), [(numba.njit, True), (helper, False), (inlined, False)])
def test_a_helper_counts_no_references(decorator, counts):
    function = decorator(itself)
    function.compile((numba.float64[::1],))
    assert ("call void @NRT_incref" in llvm_code(function)) == counts


def test_a_helper_that_allocates_is_refused():
    call_from_compiled_code(numba.njit(allocates), np.ones(2))
    with pytest.raises(NumbaError, match="zeros"):
        call_from_compiled_code(helper(allocates), np.ones(2))


@pytest.mark.parametrize(("decorator", "is_called"), [(helper, True), (inlined, False)])
def test_an_inlined_helper_leaves_no_call(decorator, is_called):
    caller = call_from_compiled_code(decorator(long_function()), np.ones(2))
    assert bool(re.search(r"call [^\n]*many_steps", llvm_code(caller))) == is_called


@pytest.mark.parametrize(("start", "n_compiled"), [(0, 2), (FROM_START, 1)], ids=["literal", "FROM_START"])
def test_from_start_spares_a_second_compile(start, n_compiled):
    following = helper(lambda index: index + 1)
    assert numba.njit(lambda index: following(start) + following(index))(5) == 7
    assert len(following.signatures) == n_compiled


def test_a_running_minimum_that_is_stored_whole_has_no_masked_store():
    @numba.njit
    def lower(values, out):
        for i in range(unsigned(len(out))):
            out[i] = stored_whole(smaller(values[i], out[i]))

    out = np.array([1, 5, np.inf], np.float32)
    lower(np.full(3, 2, np.float32), out)
    assert out.tolist() == [1, 2, 2]
    machine_code = lower.inspect_asm(lower.signatures[0])
    assert "maskmov" not in machine_code
    assert "cvtps2pd" not in machine_code  # Nor does it leave float32.


def test_no_other_file_imports_numba():
    def imports_numba(node):
        is_import = isinstance(node, ast.Import | ast.ImportFrom | ast.Call)
        return is_import and re.match(r"(import |from |.*import_module\(')numba\b", ast.unparse(node))

    sources = {path: path.read_text(encoding="utf-8") for path in Path(nnlab.__file__).parent.rglob("*.py")}
    users = [
        path.name
        for path, source in sources.items()
        if "numba" in source and any(map(imports_numba, ast.walk(ast.parse(source))))
    ]
    assert users == ["numba_workarounds.py"]


class Plain(NamedTuple):
    value: float


class Special(Plain):
    pass


def test_only_the_helper_that_the_type_chooses_is_compiled():
    doubled = helper(lambda first, step: 2 * first.value + step)
    halved = helper(lambda first, step: first.value / 2 + step)
    either = one_or_other(Special, doubled, halved)
    caller = numba.njit(lambda first: either(first, 1.0))
    assert (caller(Special(4.0)), halved.signatures) == (9, [])
    assert caller(Plain(4.0)) == 3
