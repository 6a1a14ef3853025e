"""Unpacks a compressed table, or a zip that holds one."""

import bz2
import gzip
import io
import lzma
import re
import zipfile
from collections.abc import Callable
from pathlib import PurePosixPath
from typing import Any

from nnlab.data.tables.grid import Limits, parsing
from nnlab.errors import InputError

ZIP_SIGNATURE = b"PK\x03\x04"
PACKED_SUFFIXES = (".gz", ".bz2", ".xz", ".zip")
_OPENERS: dict[bytes, Callable[..., Any]] = {
    rb"\x1f\x8b": gzip.open,
    rb"BZh[1-9]1AY&SY": bz2.open,
    rb"\xfd7zXZ\x00": lzma.open,
}
_MAX_LAYERS = 2  # A zip may hold a gzip. The bound stops an archive that holds itself.
# What data sites and operating systems pack next to a table.
_COMPANION = re.compile(
    r"\..*|index|thumbs\.db|(?:read_?me|licen[cs]e|citation).*|.*\.(?:names|info|md|pdf|html?|docx?|json|png|jpe?g)",
    re.IGNORECASE,
)


def open_zip(content: bytes) -> zipfile.ZipFile:
    with parsing("zip file or workbook"):
        return zipfile.ZipFile(io.BytesIO(content))


def _only_table(archive: zipfile.ZipFile) -> zipfile.ZipInfo:
    if {"mimetype", "[Content_Types].xml"} & set(archive.namelist()):
        raise InputError("This is an office document, but not an Excel workbook. Save it as CSV or .xlsx.")
    tables = [
        member
        for member in archive.infolist()
        if not member.filename.endswith("/") and not _COMPANION.fullmatch(PurePosixPath(member.filename).name)
    ]
    if not tables:
        raise InputError("This zip file holds no table.")
    if len(tables) > 1:
        names = ", ".join(member.filename for member in tables[:8])
        raise InputError(f"This zip file holds several files ({names}). Unpack it, and choose one.")
    return tables[0]


def _unzipped(content: bytes, limits: Limits) -> bytes:
    """A workbook is a zip file too, and stays as it is."""
    archive = open_zip(content)
    limits.check_unpacked_size(sum(member.file_size for member in archive.infolist()))
    methods = {member.compress_type for member in archive.infolist()}
    if limits.apply and methods - {zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED}:
        # With any other method, zipfile unpacks without a bound if the stated size is false.
        raise InputError("This zip file uses a rare kind of compression. Unpack it first.")
    if "xl/workbook.xml" in archive.namelist():
        return content
    member = _only_table(archive)
    with parsing("zip file"), archive.open(member) as stream:
        return stream.read(limits.bytes_to_read)


def _without_one_layer(content: bytes, limits: Limits) -> bytes:
    if content.startswith(ZIP_SIGNATURE):
        return _unzipped(content, limits)
    for signature, opener in _OPENERS.items():
        if re.match(signature, content):
            with parsing("compressed file"), opener(io.BytesIO(content)) as stream:
                return stream.read(limits.bytes_to_read)
    return content


def unpacked(content: bytes, limits: Limits) -> bytes:
    """The table's own bytes. A file that is not packed is returned as it is."""
    for _ in range(_MAX_LAYERS + 1):
        inner = _without_one_layer(content, limits)
        if inner is content:
            return content
        limits.check_unpacked_size(len(inner))
        content = inner
    raise InputError("This file holds archives inside archives. Unpack it first.")
