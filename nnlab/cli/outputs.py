"""What a command writes: files, remarks and a progress bar."""

import os
import sys
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import Any

from nnlab.errors import InputError
from nnlab.files import write_whole


def say(lines: list[str]) -> None:
    """Remarks come once the work is done, so that an error stays the only line."""
    for line in lines:
        print(line, file=sys.stderr)


def check_output(output: Path | None, *sources: str) -> None:
    if output is None:
        return
    if not output.resolve().parent.is_dir():
        raise InputError(f"Cannot write {output}: its folder does not exist.")
    # Unlike Path.is_file, os.path.isfile takes a source that is too long for a path, as a link is.
    files = [source for source in sources if os.path.isfile(source)]
    if output.is_file() and any(output.samefile(file) for file in files):
        raise InputError(f"{output} is also an input, and would be lost. Choose another name.")


def write_bytes(content: bytes, output: Path | None) -> None:
    """To standard output if no file is named."""
    if output:
        write_whole(output, content)
    else:
        sys.stdout.buffer.write(content)


@contextmanager
def running(title: str, scheduler: str | None) -> Iterator[Any]:
    """Gives a progress callback, whose bar shows on a terminal."""
    from tqdm import tqdm

    from nnlab.experiments.engine import on_cluster

    with ExitStack() as stack:
        if scheduler:
            stack.enter_context(on_cluster(scheduler))
        bar = stack.enter_context(
            tqdm(desc=title, total=100, disable=None, leave=False, bar_format="{l_bar}{bar}| {elapsed}<{remaining}")
        )
        yield lambda done, total: bar.update(100 * done // total - bar.n)
