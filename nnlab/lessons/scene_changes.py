"""How a lesson writes a scene: as the changes from the scene before it."""

from collections.abc import Mapping
from typing import Any

from nnlab.errors import InputError
from nnlab.lessons.mistakes import blamed_on
from nnlab.rules.catalogue import metric_for_p
from nnlab.scene.model import Recipe, Scene, Settings
from nnlab.scene.packing import StoredTable
from nnlab.scene.sources import check_size
from nnlab.scene.view_catalogue import Show

Written = dict[str, Any]
_BOOLEAN_FIELDS = {
    name for name, field in (Settings.model_fields | Show.model_fields).items() if field.annotation is bool
}


def _with_nulls(value: Any, name: str = "") -> Any:
    """TOML has no null, so a lesson writes ``false`` for it, except in the fields that are true or false."""
    if isinstance(value, dict):
        return {key: _with_nulls(part, key) for key, part in value.items()}
    if isinstance(value, list):
        return [_with_nulls(part) for part in value]
    if value is False and name not in _BOOLEAN_FIELDS:
        return None
    return value


def _without_nulls(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: _without_nulls(part) for key, part in value.items()}
    if isinstance(value, list):
        return [_without_nulls(part) for part in value]
    return False if value is None else value


def names_data(written: Written) -> bool:
    data = written.get("data")
    return isinstance(data, dict) and ("name" in data or isinstance(data.get("table"), str))


def _recipe(data: Written, tables: Mapping[str, StoredTable]) -> Recipe:
    name = data.get("table")
    if not isinstance(name, str):
        return Recipe.from_fields(data)
    if name not in tables:
        raise InputError(f"table: The lesson has no table called “{name}”. Add it under [tables]")
    return Recipe.from_fields({"name": "table"} | data | {"table": tables[name]})


def changed(scene: Scene, written: Written, tables: Mapping[str, StoredTable], step: int, field: str) -> Scene:
    """Named data starts afresh; a query is replaced whole; other tables change only what they name."""
    written = _with_nulls(written)
    if names_data(written):
        with blamed_on(step, f"{field}.data"):
            scene = scene.with_data(_recipe(written.pop("data"), tables))
    page = written.get("page", scene.page)
    if isinstance(written.get("settings"), dict) and page != "mass":
        written["settings"] = metric_for_p(written["settings"], scene.settings.metric)
    for name, value in written.items():
        is_section = isinstance(value, dict) and name != "query" and name in Scene.model_fields
        with blamed_on(step, f"{field}.{name}" if is_section else field):
            scene = scene.updated(
                {f"{name}.{key}": part for key, part in value.items()} if is_section else {name: value}
            )
    with blamed_on(step, field):
        check_size(scene)
    return scene


def _fields_of(scene: Scene) -> Written:
    return scene.model_dump(mode="json", exclude={"data": {"table"}})


def _named_data(recipe: Recipe, table_names: Mapping[StoredTable, str]) -> Written:
    data = {"name": recipe.name} | recipe.model_dump(mode="json", exclude={"table"}, exclude_defaults=True)
    return data | {"table": table_names[recipe.table]} if recipe.table else data


def changes_between(start: Scene, end: Scene, table_names: Mapping[StoredTable, str], names_data: bool) -> Written:
    """What ``changed`` needs to make ``end`` of ``start``. With ``names_data``, it does so even if that stays."""
    written: Written = {}
    if names_data or end.data != start.data:
        written["data"] = _named_data(end.data, table_names)
        start = start.with_data(end.data)
    before = _fields_of(start)
    for name, value in _fields_of(end).items():
        if value == before[name]:
            continue
        if isinstance(value, dict) and name != "query":
            value = {key: part for key, part in value.items() if part != before[name][key]}
        written[name] = value
    if "p" in written.get("settings", {}):
        written["settings"]["metric"] = end.settings.metric  # A p alone would mean Minkowski.
    return _without_nulls(written)
