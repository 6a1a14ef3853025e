"""Scenes as files and links. Both hold every field, so a stored scene does not change when a default does."""

import base64
import json
import re
import zlib
from os import PathLike
from pathlib import Path

from pydantic import ValidationError

from nnlab.errors import InputError
from nnlab.limits import refuse_above
from nnlab.scene.model import Edits, Recipe, Scene, first_problem

VERSION = 1
LONGEST_LINK = 8_000  # Characters. Proxies and chat programs cut longer addresses.
LARGEST_UNPACKED_LINK = 2**20
PARTIAL_LINK = (
    "This link holds the settings only: its data was uploaded, or had too many hand-made points for a link. "
    "The scene file, under “Share”, holds everything."
)


def to_file(scene: Scene) -> bytes:
    return scene.model_dump_json(indent=1).encode()


def from_file(content: bytes, kind: str = "scene file") -> Scene:
    """The app's uploader has already refused a file that is too large."""
    try:
        version = json.loads(content)["version"]
    except (ValueError, KeyError, TypeError, RecursionError):
        raise InputError(f"This {kind} is cut short, or is not one of Nearest Neighbor Lab's.") from None
    if isinstance(version, int) and version > VERSION:
        raise InputError(
            f"This {kind} has format version {version}; this release reads up to {VERSION}. Please upgrade."
        )
    try:
        return Scene.model_validate_json(content.removeprefix(b"\xef\xbb\xbf"))
    except ValidationError as error:
        raise InputError(f"This {kind} is not valid. {first_problem(error)}") from None


def to_link(scene: Scene) -> str | None:
    """The value of the address's ``scene`` parameter. None if the scene holds an upload or is too large."""
    if scene.data.table:
        return None
    text = scene.model_dump_json().encode()
    token = base64.urlsafe_b64encode(zlib.compress(text)).decode().rstrip("=")
    return token if len(token) <= LONGEST_LINK and len(text) <= LARGEST_UNPACKED_LINK else None


def without_own_data(scene: Scene) -> Scene:
    """What a link can still carry when ``to_link`` gives None."""
    if scene.data.table:
        return scene.with_data(Recipe())
    return scene.updated(
        {"edits": Edits(), "query": None, "view.anchor": None, "view.hidden": (), "show.partner": None}
    )


def from_link(link: str, needs_data: bool = True) -> Scene:
    """From a whole address, or the value of its ``scene`` parameter."""
    if needs_data and re.search(r"[?&]partial=", link):
        raise InputError(PARTIAL_LINK)
    token = found[1] if (found := re.search(r"[?&]scene=([^&#]*)", link)) else link
    refuse_above(LONGEST_LINK, len(token), "characters for a link")
    unpacker = zlib.decompressobj()
    try:
        content = unpacker.decompress(base64.urlsafe_b64decode(token + "=="), LARGEST_UNPACKED_LINK)
    except (ValueError, zlib.error):
        content = b""
    if not unpacker.eof:
        raise InputError(
            "This link is cut short, has been edited or unpacks to too much. Copy the whole address again."
        )
    return from_file(content, "link")


def load_scene(source: str | PathLike[str]) -> Scene:
    """The scene in a scene file, or in a link."""
    if isinstance(source, str) and re.search(r"[?&]scene=", source):
        return from_link(source)
    try:
        return from_file(Path(source).read_bytes())
    except OSError as error:
        raise InputError(f"Cannot read {source}: {error.strerror}.") from None
