"""Says in plain words what is wrong in a lesson, and in which step and field."""

import re
from collections.abc import Iterator
from contextlib import contextmanager

from nnlab.errors import InputError

# The checker's words, and ours.
_PLAIN = {
    r"Field required": "This is missing",
    r"Extra inputs are not permitted": "There is no such field. Check its spelling",
    r"Input should be a valid string.*": "This must be a text, in quotes",
    r"Input should be a valid integer.*": "This must be a whole number",
    r"Input should be a (valid|finite) number.*": "This must be a number",
    r"Input should be a valid boolean.*": "This must be true or false",
    r"Input should be a valid (list|tuple).*": "This must be a list, in square brackets",
    r"Input should be a valid dictionary.*": "This must be a table of fields, as in { name = … }",
    r"Input should be less than or equal to": "This must be at most",
    r"Input should be greater than or equal to": "This must be at least",
    r"(List|Tuple) should have (.*) after validation": r"This must have \2",
    r"Input should be": "This must be",
    r"^must be": "This must be",
}
_WITH_PATH = re.compile(r"(?s)([\w.]+): (.*)")


def mistake(step: int | None, field: str, problem: str) -> InputError:
    """A ``problem`` may start with a path within the field, as in ``lam: …``."""
    if inner := _WITH_PATH.fullmatch(problem):
        field = ".".join(filter(None, [field, inner[1]]))
        problem = inner[2]
    for pattern, words in _PLAIN.items():
        problem = re.sub(pattern, words, problem)
    where = "This lesson" if step is None else f"Step {step}"
    in_field = f", field “{field}”" if field else ""
    return InputError(f"{where}{in_field}: {problem.rstrip('.')}.")


@contextmanager
def blamed_on(step: int | None, field: str) -> Iterator[None]:
    try:
        yield
    except InputError as error:
        raise mistake(step, field, str(error)) from None
