"""Data sets from OpenML, by id or by name."""

import hashlib
import re
from dataclasses import replace

from pydantic import AliasPath, BaseModel, Field, ValidationError

from nnlab.data.tables.arff_files import is_arff, read_arff
from nnlab.data.tables.formats import decode
from nnlab.data.tables.grid import Grid, Limits, Role
from nnlab.data.tables.openml_service import NotFound, Offline, offline, request
from nnlab.errors import InputError

__all__ = ["Offline", "fetch"]


class _Search(BaseModel):
    id: int = Field(validation_alias=AliasPath("data", "dataset", 0, "did"))  # The oldest active version.


class _Description(BaseModel):
    name: str
    version: int | str
    url: str
    status: str = "active"
    md5_checksum: str | None = None


class _DescriptionAnswer(BaseModel):
    data_set_description: _Description


class _Feature(BaseModel):
    index: int
    is_target: bool = False
    is_ignore: bool = False
    is_row_identifier: bool = False

    @property
    def role(self) -> Role | None:
        if self.is_target:
            return Role.TARGET
        return Role.IGNORED if self.is_ignore or self.is_row_identifier else None


class _Features(BaseModel):
    features: list[_Feature] = Field(validation_alias=AliasPath("data_features", "feature"))


class _Quality(BaseModel):
    name: str
    value: object = None


class _Qualities(BaseModel):
    qualities: list[_Quality] = Field(default=[], validation_alias=AliasPath("data_qualities", "quality"))


def _ask[Model: BaseModel](path: str, model: type[Model], limits: Limits) -> Model:
    def check(content: bytes) -> Model:
        try:
            return model.model_validate_json(content)
        except ValidationError:  # Such as a hotel's login page, or a notice of maintenance.
            raise offline("the answer is not OpenML's") from None

    return request(f"api/v1/json/data/{path}", check, limits)


def _find_id(key: str, limits: Limits) -> int:
    if not re.fullmatch(r"\w[\w.()-]{0,127}", key, re.ASCII):
        raise InputError(
            "An OpenML set has an id, such as 31, or a name of letters, digits, dots, dashes and underscores, "
            "such as credit-g."
        )
    if key.isdigit():
        return int(key)
    return _ask(f"list/data_name/{key.lower()}/limit/2/status/active/", _Search, limits).id


def _stated_rows(data_id: int, limits: Limits) -> int:
    """0 if OpenML has not counted them."""
    try:
        qualities = _ask(f"qualities/{data_id}", _Qualities, limits).qualities
    except NotFound:
        return 0
    stated = next((str(quality.value) for quality in qualities if quality.name == "NumberOfInstances"), "")
    return int(float(stated)) if re.fullmatch(r"\d+(?:\.\d+)?(?:[eE]\d\d?)?", stated) else 0


def _download_text(description: _Description, limits: Limits) -> str:
    def check(content: bytes) -> bytes:
        checksum = hashlib.md5(content, usedforsecurity=False).hexdigest()
        if description.md5_checksum not in (None, checksum):
            raise InputError(f"OpenML's file for “{description.name}” does not match its checksum. Try again later.")
        return content

    text, _ = decode(request(description.url, check, limits))
    if not is_arff(text):
        raise InputError(f"OpenML's file for “{description.name}” is not an ARFF table.")
    return text


def fetch(key: str, limits: Limits) -> Grid:
    """``key`` is an id or a name."""
    try:
        data_id = _find_id(key, limits)
        description = _ask(str(data_id), _DescriptionAnswer, limits).data_set_description
        features = _ask(f"features/{data_id}", _Features, limits).features
        if limits.apply:
            limits.check_shape(_stated_rows(data_id, limits), len(features))
        grid = read_arff(_download_text(description, limits), limits)
    except NotFound:
        raise InputError(f"OpenML has no table “{key}”. A set that is no longer active needs its id.") from None

    roles = {feature.index: feature.role for feature in features}
    for position, declaration in grid.declarations.items():
        grid.declarations[position] = replace(declaration, role=roles.get(position))
    grid.notes.insert(0, f"This is OpenML's “{description.name}”, id {data_id}, version {description.version}.")
    if description.status != "active":
        grid.notes.insert(1, f"OpenML marks this version as {description.status}.")
    if Role.TARGET not in roles.values():
        grid.notes.append("OpenML names no target for this set, so it may not be meant for classification.")
    return grid
