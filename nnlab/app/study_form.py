"""What a visitor asks of the Experiments page."""

from typing import Annotated, Literal

from pydantic import Field

from nnlab.scene.section import Section


class StudyForm(Section):
    """``sets`` are built-in names, ``own`` for the scene's data, and the keys of tables that were added."""

    sets: tuple[str, ...] = ("own", "wine")
    rules: tuple[str, ...] = ("knn", "lmpnn", "mapnn", "hc")
    sweep: str = "k"
    protocol: Literal["kfold", "halves", "loo"] = "kfold"
    folds: Annotated[int, Field(ge=2, le=50)] = 10
    kfold_repeats: Annotated[int, Field(ge=1, le=200)] = 3
    halves_repeats: Annotated[int, Field(ge=1, le=200)] = 50
    scale: Literal["none", "minmax", "standard"] | None = None
    seed: Annotated[int, Field(ge=0, lt=2**32)] = 0
    test: Literal["corrected", "plain"] = "corrected"

    @property
    def repeats(self) -> int:
        return self.halves_repeats if self.protocol == "halves" else self.kfold_repeats
