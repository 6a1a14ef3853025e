"""Scenes as files and links. Both hold every field, so a stored scene does not change when a default does."""

import base64
import json
import re
import zlib
from os import PathLike
from pathlib import Path

from nnlab.errors import InputError
from nnlab.limits import MEGABYTE, refuse_above
from nnlab.scene.model import Edits, Recipe, Scene
from nnlab.scene.sources import check_size

VERSION = 1
LONGEST_LINK = 8_000  # Characters. Proxies and chat programs cut longer addresses.
LARGEST_UNPACKED_LINK = MEGABYTE
PARTIAL_LINK = (
    "This link holds the settings only: its data was uploaded, or had too many hand-made points for a link. "
    "The scene file, under “Share”, holds everything."
)
BROKEN_LINK = "This link is cut short, has been edited or unpacks to too much. Copy the whole address again."

_SCENE_PARAMETER = re.compile(r"[?&]scene=([^&#]*)")
_PARTIAL_PARAMETER = re.compile(r"[?&]partial=")


def load_scene(source: str | PathLike[str]) -> Scene:
    """Open a scene file or a link.

    Parameters
    ----------
    source : str or path-like
        The path of a scene file, or an address copied from the app. A link holds its scene, so nothing is fetched.

    Returns
    -------
    Scene
        The scene as it was stored. Every release opens the files and links of all earlier ones.

    Raises
    ------
    InputError
        If the source cannot be read, is damaged, has a newer format, is past the app's limits, or is a link that
        was made without its data.

    Examples
    --------
    >>> address = "http://localhost:8501/?scene=" + to_link(Scene(rule="hc"))
    >>> load_scene(address).rule
    'hc'
    """
    if isinstance(source, str) and _SCENE_PARAMETER.search(source):
        return from_link(source)
    try:
        content = Path(source).read_bytes()
    except OSError as error:
        raise InputError(f"Cannot read {source}: {error.strerror}.") from None
    return from_file(content)


def to_file(scene: Scene) -> bytes:
    return scene.model_dump_json(indent=1).encode()


def from_file(content: bytes, kind: str = "scene file") -> Scene:
    """``kind`` names the source in messages. The app's uploader has already refused a file that is too large."""
    try:
        fields = json.loads(content)
        version = fields["version"]
    except ValueError, KeyError, TypeError, RecursionError:
        raise InputError(f"This {kind} is cut short, or is not one of Nearest Neighbor Lab's.") from None
    if isinstance(version, int) and version > VERSION:
        raise InputError(
            f"This {kind} has format version {version}; this release reads up to {VERSION}. Please upgrade."
        )
    try:
        scene = Scene.from_fields(fields)
        check_size(scene)
    except InputError as error:
        raise InputError(f"This {kind} is not valid. {error}") from None
    return scene


def to_token(content: bytes) -> str | None:
    """For a parameter of an address. None if it is too large."""
    if len(content) > LARGEST_UNPACKED_LINK:
        return None
    token = base64.urlsafe_b64encode(zlib.compress(content)).decode().rstrip("=")
    return token if len(token) <= LONGEST_LINK else None


def from_token(token: str) -> bytes:
    refuse_above(LONGEST_LINK, len(token), "characters for a link")
    unpacker = zlib.decompressobj()
    try:
        compressed = base64.urlsafe_b64decode(token + "==")  # Padding that is not needed is ignored.
        content = unpacker.decompress(compressed, max_length=LARGEST_UNPACKED_LINK)
    except ValueError, zlib.error:
        raise InputError(BROKEN_LINK) from None
    if not unpacker.eof:
        raise InputError(BROKEN_LINK)
    return content


def to_link(scene: Scene) -> str | None:
    """The value of the address's ``scene`` parameter. None if the scene holds an upload or is too large."""
    return None if scene.data.table else to_token(scene.model_dump_json().encode())


def from_link(link: str, needs_data: bool = True) -> Scene:
    """From a whole address, or the value of its ``scene`` parameter."""
    if needs_data and _PARTIAL_PARAMETER.search(link):
        raise InputError(PARTIAL_LINK)
    parameter = _SCENE_PARAMETER.search(link)
    return from_file(from_token(parameter[1] if parameter else link), kind="link")


def without_own_data(scene: Scene) -> Scene:
    """What a link can still carry when ``to_link`` gives None."""
    if scene.data.table:
        return scene.with_data(Recipe())
    return scene.updated(
        {"edits": Edits(), "query": None, "view.anchor": None, "view.hidden": (), "show.partner": None}
    )
