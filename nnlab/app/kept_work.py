"""A visitor's own work as named pieces of bytes, and back.

An index names the other pieces. A piece keeps its name while its value stays, so after a small change the browser
fetches the new scene and the index, and not the table again.
"""

import hashlib
import json
import secrets
from collections.abc import Callable, Mapping
from functools import partial
from typing import Any, Literal

from pydantic import BaseModel, ValidationError

from nnlab.app.study_form import StudyForm
from nnlab.app.uploads import Upload
from nnlab.app.visit import Visit
from nnlab.data.tables import ReadOptions
from nnlab.errors import InputError
from nnlab.experiments.records import finding_from_json, finding_to_json
from nnlab.lessons.reading import read_draft, read_lesson
from nnlab.lessons.writing import write_lesson
from nnlab.rules.catalogue import BASELINES, known_rules, parse_rule
from nnlab.scene.cache import shelf_for
from nnlab.scene.model import Recipe, Scene
from nnlab.scene.packing import StoredTable
from nnlab.scene.sources import check_size
from nnlab.stage.history import History, has_same_points

UNDOS_KEPT = 20
INDEX = "index"  # How the index's name starts.

Pieces = dict[str, Callable[[], bytes]]  # A piece is written only if the browser asks for it.


class _KeptScene(BaseModel):
    scene: str
    table: str | None


class _KeptUpload(BaseModel):
    """One of ``file``, ``openml`` and ``table`` is its source."""

    file: str | None = None
    openml: str | None = None
    table: str | None = None
    name: str
    opening: dict[Literal["sheet", "header", "separator", "encoding"], bool | str | None]
    choices: ReadOptions


class _Index(BaseModel):
    version: Literal[1] = 1
    work_id: str
    scenes: list[_KeptScene]  # The steps that can be undone, and then the present.
    own_table: str | None
    uploads: dict[str, _KeptUpload]  # By the table that each gave.
    new_rows: _KeptUpload | None
    own_lesson: str | None
    study: StudyForm
    findings: dict[str, str]
    study_tables: dict[str, str] = {}
    draft: str | None = None


def _scene_bytes(scene: Scene) -> bytes:
    return scene.model_dump_json(exclude={"data": {"table"}}).encode()


def _table_bytes(table: StoredTable) -> bytes:
    return table.model_dump_json().encode()


def _with_known_rules(fields: dict[str, Any]) -> dict[str, Any]:
    """The server may have started again without somebody's own rules. The tables and points must still come back."""
    known = known_rules()
    if fields["rule"] not in known:
        del fields["rule"]
    names = [text.partition(":")[0] for text in fields["compared"]]
    if any(parse_rule(name)[0] not in known | BASELINES for name in names):
        del fields["compared"]
    return fields


class PieceNames:
    """Remembers the name of each value that the browser already has."""

    def __init__(self) -> None:
        self.known: dict[int, tuple[object, str]] = {}  # Holding the value keeps its id from being reused.

    def pack(self, visit: Visit) -> Pieces:
        """The index comes last. There are no pieces if the address says everything."""
        scenes = [*visit.history.past[-UNDOS_KEPT:], visit.scene]
        has_points = any(scene.edits.points for scene in scenes)
        has_tables = visit.own_table or visit.new_rows or visit.study_tables
        if not (has_points or has_tables or visit.own_lesson or visit.draft or visit.findings):
            return {}
        packer = _Packer(self.known)
        tables = {scene.data.table for scene in scenes} | {visit.own_table and visit.own_table.table}
        index = _Index(
            work_id=visit.work_id,
            scenes=[packer.scene(scene) for scene in scenes],
            own_table=packer.table(visit.own_table.table) if visit.own_table and visit.own_table.table else None,
            uploads={
                packer.table(table): packer.upload(own) for table, own in visit.uploads.items() if table in tables
            },
            new_rows=packer.upload(visit.new_rows) if visit.new_rows else None,
            own_lesson=packer.add(visit.own_lesson, bytes) if visit.own_lesson else None,
            draft=packer.add(visit.draft, write_lesson) if visit.draft else None,
            study=visit.study,
            findings={key: packer.add(finding, finding_to_json) for key, finding in visit.findings.items()},
            study_tables={key: packer.table(table) for key, table in visit.study_tables.items()},
        )
        self.known = packer.named
        content = index.model_dump_json().encode()
        return packer.pieces | {f"{INDEX}-{hashlib.sha256(content).hexdigest()}": lambda: content}

    def restore(self, visit: Visit, pieces: Mapping[str, bytes], work_in_address: str | None) -> None:
        """Give the visit its work back. The scene stays as the address has it, unless that names this work."""
        try:
            index = _Index.model_validate_json(next(own for name, own in pieces.items() if name.startswith(INDEX)))
            _restore(visit, index, _Unpacker(pieces, self.known), is_in_address=index.work_id == work_in_address)
        except ValidationError, KeyError, StopIteration, json.JSONDecodeError:
            raise InputError("The work that this browser kept is damaged, and cannot be opened.") from None


class _Packer:
    def __init__(self, known: dict[int, tuple[object, str]]) -> None:
        self._known = known
        self.named: dict[int, tuple[object, str]] = {}
        self.pieces: Pieces = {}

    def add[Value](self, value: Value, write: Callable[[Value], bytes]) -> str:
        new = (value, secrets.token_hex(12))
        _, name = self.named.setdefault(id(value), self._known.get(id(value), new))
        self.pieces[name] = partial(write, value)
        return name

    def table(self, table: StoredTable) -> str:
        return self.add(table, _table_bytes)

    def scene(self, scene: Scene) -> _KeptScene:
        table = self.table(scene.data.table) if scene.data.table else None
        return _KeptScene(scene=self.add(scene, _scene_bytes), table=table)

    def upload(self, upload: Upload) -> _KeptUpload:
        source: dict[str, Any]
        if isinstance(upload.source, bytes):
            source = {"file": self.add(upload.source, bytes)}
        elif isinstance(upload.source, str):
            source = {"openml": upload.source.removeprefix("openml:")}
        else:
            source = {"table": self.table(upload.source)}
        return _KeptUpload.model_validate(
            {"name": upload.name, "opening": upload.opening, "choices": upload.choices, **source}
        )


class _Unpacker:
    def __init__(self, pieces: Mapping[str, bytes], known: dict[int, tuple[object, str]]) -> None:
        self._pieces = pieces
        self._known = known
        self._values: dict[str, Any] = {}

    def get[Value](self, name: str, read: Callable[[bytes], Value]) -> Value:
        if name not in self._values:
            value = self._values[name] = read(self._pieces[name])
            self._known[id(value)] = (value, name)
        return self._values[name]

    def table(self, name: str) -> StoredTable:
        return self.get(name, StoredTable.model_validate_json)

    def scene(self, kept: _KeptScene) -> Scene:
        def read(content: bytes) -> Scene:
            fields = json.loads(content)
            fields["data"]["table"] = self.table(kept.table) if kept.table else None
            scene = Scene.from_fields(_with_known_rules(fields))
            check_size(scene)
            return scene

        return self.get(kept.scene, read)

    def upload(self, kept: _KeptUpload) -> Upload:
        source: bytes | str | StoredTable = f"openml:{kept.openml}"
        if kept.file:
            source = self.get(kept.file, bytes)
        elif kept.table:
            source = self.table(kept.table)
        return Upload(source, kept.name, {str(key): value for key, value in kept.opening.items()}, kept.choices)


def _restore(visit: Visit, index: _Index, unpacker: _Unpacker, is_in_address: bool) -> None:
    *past, present = [unpacker.scene(kept) for kept in index.scenes]
    if is_in_address:
        visit.shelf = shelf_for(present.data)  # Whatever the memory budget, since a refusal would lose the work.
        visit.go(present)
        visit.history = History(past)
        visit.problem = ""
    else:
        # Another link was opened in this tab. What was there before is one Undo away.
        arrived_at = (visit.history.past or [visit.scene])[0]
        left_behind = [] if has_same_points(present, arrived_at) else [present]
        visit.history = History([*past, *left_behind, *visit.history.past])
    if visit.place:
        visit.history.lock()

    visit.work_id = index.work_id
    visit.study = index.study
    visit.study_tables |= {key: unpacker.table(name) for key, name in index.study_tables.items()}
    visit.has_touched_study = index.study != StudyForm()
    visit.uploads |= {unpacker.table(table): unpacker.upload(kept) for table, kept in index.uploads.items()}
    if index.own_table and not visit.own_table:
        visit.own_table = Recipe(name="table", table=unpacker.table(index.own_table))
    if index.new_rows:
        visit.new_rows = unpacker.upload(index.new_rows)
    if index.own_lesson and not visit.own_lesson:  # One that came with the address stays.
        content = unpacker.get(index.own_lesson, bytes)
        read_lesson(content)  # Refuses a damaged one.
        visit.own_lesson = content
    visit.findings |= {key: unpacker.get(name, finding_from_json) for key, name in index.findings.items()}
    if index.draft:
        visit.draft = unpacker.get(index.draft, read_draft)
