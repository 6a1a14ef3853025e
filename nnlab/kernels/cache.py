"""Where compiled kernels are kept: in the user's cache, so that a read-only install works too."""

import hashlib
import os
import sys
import tempfile
from contextlib import suppress
from importlib.metadata import version
from pathlib import Path

from platformdirs import user_cache_dir


def _cache_folder() -> str:
    """One folder for each state of the sources: numba misses a change in a helper that lives in another file."""
    paths = sorted(Path(__file__).parent.glob("*.py"))
    state = repr((sys.version, version("numba"), [(str(path), path.stat().st_mtime) for path in paths])).encode()
    name = hashlib.sha256(state + b"".join(path.read_bytes() for path in paths)).hexdigest()[:16]
    folder = Path(os.environ.get("NUMBA_CACHE_DIR") or user_cache_dir("nnlab")) / name
    with suppress(OSError):
        folder.mkdir(parents=True, exist_ok=True)
    if not os.access(folder, os.W_OK):
        folder = Path(tempfile.mkdtemp(prefix="nnlab-")) / name
        folder.mkdir()
    return str(folder)


CACHE_FOLDER = _cache_folder()
