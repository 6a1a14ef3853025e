"""What a scene and each of its parts can do: be checked, be read by a path, and be copied with changes."""

from collections.abc import Mapping
from typing import Annotated, Any, Self

from pydantic import BaseModel, ConfigDict, Field, ValidationError

from nnlab.errors import InputError

Number = Annotated[float, Field(ge=-1e100, le=1e100)]
Share = Annotated[float, Field(ge=0, le=1)]
Row = Annotated[int, Field(ge=0, lt=2**31)]

MAX_PATH_IN_MESSAGE = 80  # Characters. The name of an unknown field comes from the user, and can be of any length.


class Section(BaseModel):
    """A scene, or a part of one: immutable, hashable and checked when it is made."""

    model_config = ConfigDict(
        frozen=True, extra="forbid", allow_inf_nan=False, ser_json_bytes="base64", val_json_bytes="base64"
    )

    def get(self, path: str) -> Any:
        """Read the value at a path.

        Parameters
        ----------
        path : str
            Names of fields, joined by dots.

        Returns
        -------
        object
            The value of that field.

        Examples
        --------
        >>> from nnlab import Scene
        >>> Scene().get("settings.n_neighbors")
        5
        """
        name, _, rest = path.partition(".")
        value = getattr(self, name)
        return value.get(rest) if rest else value

    def updated(self, changes: Mapping[str, Any]) -> Self:
        """Make a checked copy with some values replaced.

        Parameters
        ----------
        changes : mapping of str to object
            The new value for each path. A path that names a whole section replaces all of it.

        Returns
        -------
        Section
            The copy, of the same class. The original stays as it is.

        Raises
        ------
        InputError
            If there is no such field, or a value is out of range.

        Examples
        --------
        >>> from nnlab import Scene
        >>> scene = Scene().updated({"rule": "knn", "settings.n_neighbors": 15})
        >>> scene.rule, scene.settings.n_neighbors
        ('knn', 15)
        """
        values = dict(self)
        changes_by_section: dict[str, dict[str, Any]] = {}
        for path, value in changes.items():
            name, _, rest = path.partition(".")
            if rest and isinstance(values.get(name), Section):
                changes_by_section.setdefault(name, {})[rest] = value
            else:
                values[path] = value
        for name, section_changes in changes_by_section.items():
            values[name] = values[name].updated(section_changes)
        return self.from_fields(values)

    @classmethod
    def from_fields(cls, values: Mapping[str, Any]) -> Self:
        """Make one from values that may come from anybody: a link, a file or a gesture.

        Parameters
        ----------
        values : mapping of str to object
            By field.

        Returns
        -------
        Section
            Checked like any other.
        """
        try:
            return cls(**values)
        except ValidationError as error:
            raise InputError(first_problem(error)) from None


def first_problem(error: ValidationError) -> str:
    """One line, such as ``settings.lam: Input should be less than or equal to 1``."""
    problem = error.errors()[0]
    path = ".".join(str(name) for name in problem["loc"])
    message = problem["msg"].removeprefix("Value error, ")
    return f"{path[:MAX_PATH_IN_MESSAGE]}: {message}" if path else message
