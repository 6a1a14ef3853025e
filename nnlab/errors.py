"""The one exception that blames the input. Any other is a fault of ours, and is never shown as a hint."""

from collections.abc import Iterator
from contextlib import contextmanager


class InputError(ValueError):
    """The data, file or setting that was given is at fault, and the message says how."""


@contextmanager
def checking_input() -> Iterator[None]:
    """For calls to another library's checks, whose every ValueError is about the input."""
    try:
        yield
    except ValueError as error:
        raise InputError(str(error)) from None
