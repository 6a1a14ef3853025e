"""The scene: one immutable value that says everything a picture shows. Undo, links, files and cache keys are scenes."""

from collections.abc import Mapping
from typing import TYPE_CHECKING, Annotated, Any, Literal, NamedTuple, Self

from pydantic import BaseModel, ConfigDict, Field, ValidationError, create_model, model_validator

from nnlab.data.catalogue import DATASETS
from nnlab.errors import InputError
from nnlab.limits import MAX_CELLS, MAX_CLASSES, MAX_COLUMNS, MAX_EDITS, MAX_ROWS, refuse_above
from nnlab.rules.catalogue import PARAMETERS, RULES, Parameter, metric_for_p, parse_rule
from nnlab.scene.view_names import VIEW_TITLES

Number = Annotated[float, Field(ge=-1e100, le=1e100)]
Share = Annotated[float, Field(ge=0, le=1)]
Row = Annotated[int, Field(ge=0, lt=MAX_ROWS + MAX_EDITS)]
Feature = Annotated[int, Field(ge=0, lt=MAX_COLUMNS)]
RuleName = Annotated[str, Field(pattern=f"^({'|'.join(RULES)})$")]
if TYPE_CHECKING:
    Page = str  # A type checker cannot read a Literal that is built when the program runs.
else:
    Page = Literal[tuple(VIEW_TITLES)]


class Section(BaseModel):
    model_config = ConfigDict(
        frozen=True, extra="forbid", allow_inf_nan=False, ser_json_bytes="base64", val_json_bytes="base64"
    )

    def get(self, path: str) -> Any:
        """The value at a path such as ``settings.lam``."""
        first, _, rest = path.partition(".")
        return getattr(self, first).get(rest) if rest else getattr(self, first)

    def updated(self, changes: Mapping[str, Any]) -> Self:
        """A checked copy with the values at these paths replaced."""
        values, deeper = dict(self), dict[str, dict[str, Any]]()
        for path, value in changes.items():
            first, _, rest = path.partition(".")
            if rest and isinstance(values.get(first), Section):
                deeper.setdefault(first, {})[rest] = value
            else:
                values[path] = value
        try:
            return type(self)(**values | {name: values[name].updated(own) for name, own in deeper.items()})
        except ValidationError as error:
            raise InputError(first_problem(error)) from None


def first_problem(error: ValidationError) -> str:
    problem = error.errors()[0]
    place, message = ".".join(map(str, problem["loc"]))[:80], problem["msg"].removeprefix("Value error, ")
    return f"{place}: {message}" if place else message


class StoredTable(Section):
    """``values`` is zlib of little-endian float64 rows, each with the number of its class last; −1 is no label."""

    name: str
    label_name: str
    feature_names: Annotated[tuple[str, ...], Field(min_length=1, max_length=MAX_COLUMNS)]
    categories: tuple[tuple[Feature, tuple[str, ...]], ...]
    classes: Annotated[tuple[str, ...], Field(min_length=1, max_length=MAX_CLASSES)]
    notes: tuple[str, ...]
    n_rows: Annotated[int, Field(ge=1, le=MAX_ROWS)]
    values: bytes = Field(repr=False)


class Recipe(Section):
    """``name`` is a built-in set, ``canvas`` or ``table``. A built-in set's own options are always written out."""

    name: Annotated[str, Field(pattern=f"^({'|'.join(DATASETS)}|canvas|table)$")] = "moons"
    n_per_class: Annotated[int, Field(ge=1, le=MAX_ROWS)] | None = None
    seed: Annotated[int, Field(ge=0, lt=2**32)] = 0
    imbalance: Annotated[float, Field(ge=1, le=1000)] = 1
    label_noise: Share = 0
    outliers: Share = 0
    noise_features: Annotated[int, Field(ge=0)] = 0
    noise: Annotated[float, Field(ge=0, le=100)] | None = None
    n_classes: Annotated[int, Field(ge=2, le=MAX_CLASSES)] | None = None
    turns: Annotated[float, Field(ge=0, le=100)] | None = None
    arms: Annotated[int, Field(ge=2, le=MAX_CLASSES)] | None = None
    dims: Literal[2, 8] | None = None
    delta: Annotated[float, Field(ge=0, le=100)] | None = None
    table: StoredTable | None = None

    @model_validator(mode="before")
    @classmethod
    def _write_out_defaults(cls, values: Any) -> Any:
        if isinstance(values, dict) and (builtin := DATASETS.get(str(values.get("name", "moons")))):
            defaults = builtin.options | {"n_per_class": builtin.n_per_class}
            return values | {key: default for key, default in defaults.items() if values.get(key) is None}
        return values

    @model_validator(mode="after")
    def _keep_to_the_limits(self) -> Self:
        if (self.name == "table") != (self.table is not None):
            raise InputError("the data is called a table but holds none, or the other way round")
        if self.table:
            n_rows, n_columns = self.table.n_rows, len(self.table.feature_names)
        else:
            n_classes = self.n_classes or self.arms or (4 if self.name in ("gaussian-i", "gaussian-ii") else 2)
            n_rows, n_columns = (self.n_per_class or 1000) * n_classes, self.dims or 64 * (self.name == "digits") or 30
        refuse_above(MAX_ROWS, n_rows, "rows")
        refuse_above(MAX_COLUMNS, n_columns + self.noise_features, "columns")
        refuse_above(MAX_CELLS, n_rows * (n_columns + self.noise_features), "cells")
        return self


class UnlimitedRecipe(Recipe):
    """For the library's and the command line's own pictures, to which the app's limits do not apply."""

    @model_validator(mode="after")
    def _keep_to_the_limits(self) -> Self:
        return self


class Handling(Section):
    """With no ``scale``, tables are scaled min-max and generated data not at all.

    ``unseen`` is a class held out whole.
    """

    scale: Literal["none", "minmax", "standard"] | None = None
    unit: Annotated[float, Field(ge=1e-6, le=1e6)] = 1
    missing: Literal["fill", "drop"] = "fill"
    test_share: Annotated[float, Field(ge=0, le=0.9)] = 0.3
    unseen: str | None = None


class Edit(NamedTuple):
    """A row's new values or label; both None deletes it. Rows past those of the data were added by hand."""

    row: Row
    values: tuple[Number, ...] | None
    label: str | None


class Edits(Section):
    points: Annotated[tuple[Edit, ...], Field(max_length=MAX_EDITS)] = ()
    classes: Annotated[tuple[str, ...], Field(max_length=MAX_CLASSES)] = ()


class View(Section):
    """A slice runs through the row ``anchor`` or the mean, with the ``hidden`` features moved to the given values."""

    kind: Literal["fisher", "pair", "pca", "matrix"] = "fisher"
    pair: tuple[Feature, Feature] = (0, 1)
    mode: Literal["refit", "slice"] = "refit"
    anchor: Row | None = None
    hidden: tuple[tuple[Feature, Number], ...] = ()


class Query(Section):
    """A place on the axes or, with ``row``, that row in all its features."""

    x: Number = 0
    y: Number = 0
    row: Row | None = None


def _field(parameter: Parameter) -> Any:
    if parameter.choices:
        return Literal[parameter.choices], parameter.default
    limits = Field(ge=parameter.low, le=parameter.high) if parameter.high else Field()
    return Annotated[type(parameter.default), limits], parameter.default


Settings: Any = create_model("Settings", __base__=Section, **{name: _field(own) for name, own in PARAMETERS.items()})


class Show(Section):
    margin: bool = False
    spheres: bool = True
    outlines: Annotated[tuple[Literal["1nn", "knn", "ann", "hc", "centroid", "bayes"], ...], Field(max_length=6)] = ()
    sphere_rule: Literal["blend", "hc"] = "blend"
    pseudo: Literal["six", "one", "ranks"] = "six"
    step: Annotated[int, Field(ge=1, le=4)] = 4
    tests: Literal["samples", "p-values", "outliers"] = "samples"
    alpha: Annotated[float, Field(gt=0, lt=1)] = 0.05
    only_unseen: bool = False
    mass: Literal["contours", "dimensions", "retrieval"] = "contours"
    warp: Literal["none", "log", "cube", "unit"] = "none"
    partner: Row | None = None
    cloud: Literal["uniform", "normal", "own"] = "normal"
    dims: Annotated[int, Field(ge=1, le=MAX_COLUMNS)] = 10
    row: Row = 0


class Scene(Section):
    """``settings`` are shared by all rules. Each of ``compared`` is a rule with its own, such as ``knn:k=1``."""

    version: Literal[1] = 1
    page: Page = "explore"
    data: Recipe = Recipe()
    handling: Handling = Handling()
    edits: Edits = Edits()
    view: View = View()
    window: tuple[Number, Number, Number, Number] | None = None  # Left, right, bottom, top.
    rule: RuleName = "mapnn"
    settings: Settings = Settings()
    compared: Annotated[tuple[Annotated[str, Field(max_length=200)], ...], Field(min_length=2, max_length=6)] = (
        "knn",
        "mapnn",
    )
    query: Query | None = None
    show: Show = Show()

    def __init__(self, **fields: Any) -> None:
        # On the Mass page p belongs to the dissimilarities drawn there, and not to a rule.
        if isinstance(fields.get("settings"), dict) and fields.get("page") != "mass":
            fields["settings"] = metric_for_p(fields["settings"], PARAMETERS["metric"].default)
        try:
            super().__init__(**fields)
        except ValidationError as error:
            raise InputError(first_problem(error)) from None

    @model_validator(mode="after")
    def _check_across_fields(self) -> Self:
        if self.window and not (self.window[0] < self.window[1] and self.window[2] < self.window[3]):
            raise InputError("the window must run from left to right and from bottom to top")
        for text in self.compared:
            self.rule_spec(text)
        return self

    def rule_spec(self, text: str | None = None) -> "RuleSpec":
        """The rule with this name, and perhaps its own settings, under the scene's settings."""
        name, own = parse_rule(text or self.rule)
        if name not in RULES:
            raise InputError(f"There is no rule called {name!r}.")
        settings = self.settings.updated(metric_for_p(own, self.settings.metric)) if own else self.settings
        return RuleSpec(name, tuple((key, getattr(settings, key)) for key in RULES[name].parameters))

    def with_data(self, recipe: Recipe) -> "Scene":
        """Other data, without what only made sense for the old."""
        fresh = {"edits": Edits(), "view": View(), "window": None, "query": None, "handling": Handling()}
        return self.updated({"data": recipe, **fresh, "show.partner": None, "show.row": 0})


class RuleSpec(NamedTuple):
    name: str
    pairs: tuple[tuple[str, Any], ...]

    @property
    def settings(self) -> dict[str, Any]:
        return dict(self.pairs)

    def at(self, **changes: Any) -> "RuleSpec":
        return RuleSpec(self.name, tuple((key, changes.get(key, value)) for key, value in self.pairs))


OPENING = Scene(
    data=Recipe(name="blobs", n_per_class=30, noise=1.05, seed=136),
    handling=Handling(test_share=0.4),
    query=Query(x=0, y=0),
)
