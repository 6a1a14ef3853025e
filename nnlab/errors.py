"""The one exception that blames the input. Any other is a fault of ours, and is never shown as a hint."""

from collections.abc import Iterator
from contextlib import contextmanager


class InputError(ValueError):
    """The data, file or setting that was given is at fault, and the message says how.

    It is a ``ValueError``. The app and the command line show its message to the user as it is.

    Examples
    --------
    >>> from nnlab import InputError, KNNClassifier
    >>> try:
    ...     KNNClassifier(n_neighbors=5).fit([[0], [1]], ["a", "b"])
    ... except InputError as error:
    ...     print(error)
    k (n_neighbors) is 5, but there are only 2 training rows. Choose a smaller k.
    """


@contextmanager
def checking_input() -> Iterator[None]:
    """For calls to another library's checks, whose every ValueError is about the input."""
    try:
        yield
    except ValueError as error:
        raise InputError(str(error)) from None
