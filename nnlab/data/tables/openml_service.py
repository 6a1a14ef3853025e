"""Requests to OpenML, with a timeout and a cache.

scikit-learn's ``fetch_openml`` has no timeout and a fixed address, so it is not called. Its cache is shared.
"""

import gzip
import os
from collections.abc import Callable
from contextlib import suppress
from http import HTTPStatus
from http.client import HTTPException
from pathlib import Path
from urllib.error import HTTPError
from urllib.parse import quote, urlsplit
from urllib.request import Request, urlopen

from nnlab.data.tables.archives import unpacked
from nnlab.data.tables.grid import Limits
from nnlab.errors import InputError
from nnlab.files import slug, write_whole

ADDRESS_VARIABLE = "NNLAB_OPENML_URL"
DEFAULT_ADDRESS = "https://www.openml.org"
TIMEOUT = 10.0  # Seconds of silence.
# OpenML answers 412 when it has no such set. Any other status would meet the next set too.
_ABOUT_ONE_SET = (HTTPStatus.PRECONDITION_FAILED, HTTPStatus.NOT_FOUND, HTTPStatus.GONE)


class Offline(InputError):
    """OpenML is out of reach or out of order, so there is no use in asking for another set."""


class NotFound(InputError):
    """OpenML works, but does not have what was asked for."""


def offline(reason: str) -> Offline:
    return Offline(f"OpenML cannot be reached ({reason}). Try again later, or use a file.")


def full_url(location: str) -> str:
    """For a path, or an address that OpenML gave. Another service's address replaces OpenML's in both."""
    parts = urlsplit(location)
    address = os.environ.get(ADDRESS_VARIABLE)
    if address is None and parts.scheme in ("http", "https"):
        address = f"{parts.scheme}://{parts.netloc}"
    return f"{(address or DEFAULT_ADDRESS).rstrip('/')}/{quote(parts.path.lstrip('/'), safe='/%()')}"


def _cache_file(location: str) -> Path:
    from sklearn.datasets import get_data_home

    address = os.environ.get(ADDRESS_VARIABLE)
    folder = slug(address) if address else "openml.org"
    parts = (urlsplit(location).path + ".gz").split("/")
    return Path(get_data_home(), folder, *(part for part in parts if part != ".."))


def _download(location: str, limits: Limits) -> bytes:
    try:
        request = Request(full_url(location), headers={"Accept-Encoding": "gzip"})
        with urlopen(request, timeout=TIMEOUT) as response:
            content = response.read(limits.bytes_to_read) if limits.apply else response.read()
            is_cut_short = bool(response.length)
    except HTTPError as error:
        error.close()
        if error.code in _ABOUT_ONE_SET:
            raise NotFound(f"OpenML does not have {location}.") from None
        raise offline(f"it answers with HTTP {error.code}") from None
    except (OSError, HTTPException, ValueError) as error:
        raise offline(str(getattr(error, "reason", error))) from None
    limits.check_size(len(content))
    if is_cut_short:
        raise offline("its answer broke off")
    return unpacked(content, limits)


def request[Answer](location: str, check: Callable[[bytes], Answer], limits: Limits) -> Answer:
    """What ``check`` makes of the answer. It raises an InputError for a bad answer, which is then not kept."""
    # A cache that is missing, damaged or read-only costs a download and nothing more.
    with suppress(OSError, InputError):
        return check(unpacked(_cache_file(location).read_bytes(), limits))
    content = _download(location, limits)
    answer = check(content)
    with suppress(OSError, InputError):
        path = _cache_file(location)
        path.parent.mkdir(parents=True, exist_ok=True)
        write_whole(path, gzip.compress(content, compresslevel=1))
    return answer
