"""The scene: one immutable value that says everything a picture shows. Undo, links, files and cache keys are scenes."""

from collections.abc import Mapping
from os import PathLike
from typing import TYPE_CHECKING, Annotated, Any, Literal, NamedTuple, Self

import numpy as np
import pandas as pd
from pydantic import (
    AfterValidator,
    BeforeValidator,
    Field,
    ValidationError,
    create_model,
    model_validator,
)

from nnlab.arrays import Floats, Ints
from nnlab.data.catalogue import DATA_OPTIONS, DATASETS, DEFAULT_DATASET, DataOption
from nnlab.data.dataset import Dataset
from nnlab.data.sources import dataset_from, dataset_of, is_builtin
from nnlab.display import html_of
from nnlab.errors import InputError
from nnlab.limits import MAX_CLASSES, MAX_EDITS, MAX_SEED
from nnlab.rules.catalogue import PARAMETERS, Parameter, metric_for_p, rule_named
from nnlab.rules.own import OwnRule
from nnlab.scene.packing import Feature, StoredTable, pack
from nnlab.scene.rule_spec import RuleSpec, SceneRule, entry_and_settings, with_names
from nnlab.scene.section import Number, Row, Section, Share, first_problem
from nnlab.scene.view_catalogue import VIEWS, Show

if TYPE_CHECKING:
    Page = str  # A type checker cannot read a Literal that is built when the program runs.
else:
    Page = Literal[tuple(VIEWS)]

CANVAS_FEATURES = ("x1", "x2")
# The places that a change of axes makes meaningless.
NEW_AXES: dict[str, Any] = {"window": None, "query": None, "show.line": None, "show.focus": None}


def _known_data_name(name: str) -> str:
    if name not in DATASETS and name not in ("canvas", "table"):
        raise InputError(f"must be one of {', '.join(DATASETS)}, canvas or table")
    return name


class _CommonOptions(Section):
    """What ``make_dataset`` takes for every set."""

    name: Annotated[str, AfterValidator(_known_data_name)] = DEFAULT_DATASET
    n_per_class: Annotated[int, Field(ge=1)] | None = None
    seed: Annotated[int, Field(ge=0, le=MAX_SEED)] = 0
    imbalance: Annotated[float, Field(ge=1, le=1000)] = 1
    label_noise: Share = 0
    outliers: Share = 0
    noise_features: Annotated[int, Field(ge=0)] = 0


def _option_field(option: DataOption) -> Any:
    """The type and default of the option's field. It is None in the recipe of a set that lacks the option."""
    if option.choices:
        return Literal[tuple(option.choices)] | None, None
    number_type = int if option.is_whole else float
    return Annotated[number_type, Field(ge=option.minimum, le=option.app_limit)] | None, None


_OwnOptions: Any = create_model(
    "_OwnOptions", __base__=Section, **{name: _option_field(option) for name, option in DATA_OPTIONS.items()}
)


class Recipe(_OwnOptions, _CommonOptions):
    """Which data a scene shows. ``name`` is a built-in set, ``canvas`` or ``table``.

    It has a field for each of ``DATA_OPTIONS``. A built-in set's own are always written out, and the others ignored.
    """

    table: StoredTable | None = None

    @property
    def own_options(self) -> dict[str, Any]:
        """The values of the built-in set's own options."""
        return {key: getattr(self, key) for key in DATASETS[self.name].options}

    @property
    def disturbances(self) -> dict[str, Any]:
        """What makes the data harder, as ``make_dataset`` takes it."""
        return {"label_noise": self.label_noise, "outliers": self.outliers, "noise_features": self.noise_features}

    @property
    def shape(self) -> tuple[int, int]:
        """The most rows that the data can have, and its features. Nothing is generated or unpacked for this."""
        if self.table:
            return self.table.n_rows, len(self.table.feature_names) + self.noise_features
        if self.name == "canvas":
            return 0, len(CANVAS_FEATURES) + self.noise_features
        entry = DATASETS[self.name]
        fields = vars(self)
        return entry.max_rows(self.n_per_class, fields), entry.n_features(fields) + self.noise_features

    @property
    def undisturbed(self) -> Self:
        return self.updated(dict.fromkeys(self.disturbances, 0))

    @model_validator(mode="before")
    @classmethod
    def _write_out_defaults(cls, values: Any) -> Any:
        if not isinstance(values, dict):
            return values
        entry = DATASETS.get(str(values.get("name", DEFAULT_DATASET)))
        if entry is None:
            return values
        defaults = entry.options | {"n_per_class": entry.n_per_class}
        return values | {key: default for key, default in defaults.items() if values.get(key) is None}

    @model_validator(mode="after")
    def _check_table(self) -> Self:
        if (self.name == "table") != (self.table is not None):
            raise InputError("the data is called a table but holds none, or the other way round")
        return self


def library_recipe(data: Dataset) -> Recipe:
    """A recipe that holds this table. Past the app's limits, it can be drawn but not stored."""
    if len(data.coded_labels[1]) > MAX_CLASSES:
        raise InputError(f"A picture can tell at most {MAX_CLASSES} classes apart.")
    try:
        return Recipe(name="table", table=pack(data, checked=True))
    except ValidationError:
        return Recipe(name="table", table=pack(data, checked=False))


def _as_recipe(data: Any) -> Any:
    """What a program may give as a scene's data. Anything else is left for the field's own check."""
    if is_builtin(data):
        return {"name": data}
    if isinstance(data, tuple) and len(data) == 2:
        return library_recipe(dataset_of(*data))
    if isinstance(data, Dataset | pd.DataFrame | str | PathLike):
        return library_recipe(dataset_from(data))
    return data


class Handling(Section):
    """How the rows are split, filled and scaled.

    With no ``scale``, the data's own is used. ``unit`` multiplies the numeric features once they are scaled.
    ``unseen`` is a class that is held out whole.
    """

    scale: Literal["none", "minmax", "standard"] | None = None
    unit: Annotated[float, Field(ge=1e-6, le=1e6)] = 1
    missing: Literal["fill", "drop"] = "fill"
    test_share: Annotated[float, Field(ge=0, le=0.9)] = 0.3
    unseen: str | None = None

    # A view may draw with a subclass that overrides one of these two. That is never stored.

    def factors(self, n_features: int) -> Floats:
        """What each numeric feature is multiplied by, once it is scaled."""
        return np.full(n_features, self.unit)

    def kept(self, X: Floats, labels: Ints, nominal: list[int]) -> Ints | slice:
        """Which of these training rows a rule is given."""
        return slice(None)


class Edit(NamedTuple):
    """A row's new values or label; both None deletes it. Rows past those of the data were added by hand."""

    row: Row
    values: tuple[Number, ...] | None
    label: str | None


class Edits(Section):
    """The points changed, and the classes added, by hand."""

    points: Annotated[tuple[Edit, ...], Field(max_length=MAX_EDITS)] = ()
    classes: Annotated[tuple[str, ...], Field(max_length=MAX_CLASSES)] = ()


class View(Section):
    """Which two axes show the features, and whether the rule is refitted on them or sliced through.

    A slice runs through the row ``anchor`` or the mean, with the ``hidden`` features moved to the given values.
    """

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


def _parameter_field(parameter: Parameter) -> Any:
    """The type and default of the parameter's field."""
    if parameter.choices:
        return Literal[parameter.choices], parameter.default
    highest = None if parameter.name == "n_neighbors" else parameter.high  # Only the app has a largest k.
    limits = Field(ge=parameter.low, le=highest) if parameter.high else Field()
    return Annotated[type(parameter.default), limits], parameter.default


Settings: Any = create_model(
    "Settings", __base__=Section, **{name: _parameter_field(parameter) for name, parameter in PARAMETERS.items()}
)


class Scene(Section):
    """Everything that a picture shows, as one immutable value. A notebook shows it as that picture.

    Every parameter is a keyword, has a default and becomes an attribute. A section may be given as a dict of the
    fields that differ from its defaults; ``docs/formats.md`` lists them.

    Parameters
    ----------
    page : str, default="explore"
        The view: a key of ``nnlab.scene.view_catalogue.VIEWS``.
    data : dict, str, path, Dataset, DataFrame or (X, y)
        A built-in set with its options, as in ``{"name": "moons", "noise": 0.3}``, or by its name alone; or a table.
        A path or a DataFrame is read by ``read_table``. By default, Moons.
    handling : Handling or dict
        How the rows are split, filled and scaled.
    edits : Edits or dict
        The points and classes changed by hand.
    view : View or dict
        How more than two features are shown on two axes.
    window : tuple of (left, right, bottom, top), default=None
        The part of the plane that is shown. None shows all the data.
    rule : str or classifier, default="mapnn"
        The rule's name, or any classifier or pipeline. If that has its default k, it follows ``settings``.
    settings : Settings or dict
        The parameters that all rules share, such as ``n_neighbors``. A ``p`` with no ``metric`` means Minkowski.
    compared : sequence or mapping of rules, default=("knn", "mapnn")
        Two to six rules for Side by side. A name may have its own settings, as in "knn:k=1". A mapping names the
        classifiers among them.
    query : Query or dict, default=None
        The place or row whose prediction is explained.
    show : Show or dict
        What is drawn besides the points and the map.

    Attributes
    ----------
    version : int
        The version of the format in which scenes are stored.

    Raises
    ------
    InputError
        If a field is unknown, or a value is out of range.

    See Also
    --------
    load_scene : Open a scene file or a link.
    save_figure : Draw a scene.

    Examples
    --------
    >>> scene = Scene(page="hyperspheres", data={"name": "spirals"}, settings={"lam": 0.3})
    >>> scene.data.n_per_class, scene.settings.lam
    (97, 0.3)
    """

    version: Literal[1] = 1
    page: Page = "explore"
    data: Recipe = Recipe()
    handling: Handling = Handling()
    edits: Edits = Edits()
    view: View = View()
    window: tuple[Number, Number, Number, Number] | None = None
    rule: SceneRule = "mapnn"
    settings: Settings = Settings()
    compared: Annotated[tuple[SceneRule, ...], Field(min_length=2, max_length=6), BeforeValidator(with_names)] = (
        "knn",
        "mapnn",
    )
    query: Query | None = None
    show: Show = Show()

    def __init__(self, data: Any = None, /, **fields: Any) -> None:
        if (data := fields.get("data", data)) is not None:
            fields["data"] = _as_recipe(data)
        if isinstance(data, Dataset) and data.scale != "minmax" and isinstance(fields.get("handling", {}), dict):
            fields["handling"] = {"scale": data.scale, **fields.get("handling", {})}  # A stored table does not keep it.
        # On the Mass page p belongs to the dissimilarities drawn there, and not to a rule.
        if isinstance(fields.get("settings"), dict) and fields.get("page") != "mass":
            fields["settings"] = metric_for_p(fields["settings"], PARAMETERS["metric"].default)
        try:
            super().__init__(**fields)
        except ValidationError as error:
            raise InputError(first_problem(error)) from None

    @classmethod
    def from_fields(cls, values: Mapping[str, Any]) -> Self:
        if isinstance(values.get("data"), str):  # It would be opened as a path, which only a program may ask for.
            raise InputError("data: Input should be an object, and not a text")
        return super().from_fields(values)

    def _repr_html_(self) -> str:
        return html_of(self)

    @model_validator(mode="after")
    def _check_across_fields(self) -> Self:
        if self.window:
            left, right, bottom, top = self.window
            if left >= right or bottom >= top:
                raise InputError("the window must run from left to right and from bottom to top")
        if isinstance(self.rule, str):
            rule_named(self.rule)
        for text in self.compared:
            self.rule_spec(text)  # Raises if there is no such rule or setting.
        return self

    def rule_spec(self, text: str | OwnRule | None = None) -> RuleSpec:
        """Combine a rule with the scene's settings.

        Parameters
        ----------
        text : str, default=None
            A rule's name, perhaps with settings of its own, which win over the scene's. By default, the scene's rule.

        Returns
        -------
        RuleSpec
            The name, and a value for each parameter that this rule has.

        Raises
        ------
        InputError
            If there is no such rule, it has no such parameter, or a value is out of range.

        Examples
        --------
        >>> Scene(settings={"metric": "cosine"}).rule_spec("knn:k=1").settings
        {'n_neighbors': 1, 'metric': 'cosine', 'p': 2.0}
        """
        entry, own_settings = entry_and_settings(text or self.rule)
        settings = self.settings
        if own_settings:
            settings = settings.updated(metric_for_p(own_settings, settings.metric))
        pairs = tuple((key, getattr(settings, key)) for key in entry.parameters)
        return RuleSpec(entry, pairs)

    def with_data(self, recipe: Recipe) -> Scene:
        """Show other data, and drop what only made sense for the old.

        Parameters
        ----------
        recipe : Recipe
            The new data.

        Returns
        -------
        Scene
            With the same page, rule and settings. Its handling, edits, view, window, query and picked rows are reset.

        Examples
        --------
        >>> scene = Scene(rule="knn", query={"x": 1, "y": 2}).with_data(Recipe(name="iris"))
        >>> scene.data.name, scene.rule, scene.query
        ('iris', 'knn', None)
        """
        return self.updated(
            {
                **NEW_AXES,
                "data": recipe,
                "handling": Handling(),
                "edits": Edits(),
                "view": View(),
                "show.third": None,
                "show.partner": None,
                "show.row": 0,
            }
        )


# What a visitor sees first. The classes differ in size, so that at the largest k the majority wins and no tie does.
# Nothing is held out, since fresh points give the error.
OPENING = Scene(
    data=Recipe(name="moons", n_per_class=30, noise=0.4, imbalance=1.5),
    handling=Handling(test_share=0),
    rule="knn",
    query=Query(x=-0.4, y=0.05),
)
