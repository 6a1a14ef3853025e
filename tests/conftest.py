import os
from pathlib import Path

import pytest

from tests.openml_stand_in import no_real_openml  # noqa: F401

os.environ.setdefault("SCIPY_ARRAY_API", "1")  # Or scikit-learn skips one of its estimator checks.


@pytest.fixture(scope="session")
def data_folder():
    """The public data sets, which are not part of the project."""
    folder = os.environ.get("NNLAB_DATA")
    if not folder:
        pytest.skip("set NNLAB_DATA to a folder with uci/ and wild/ to run the tests on public data")
    return Path(folder)


@pytest.fixture
def needs_japanese_font():
    from nnlab.render.matplotlib.fonts import families_covering

    if len(families_covering(frozenset(map(ord, "日本")))) < 3:
        (pytest.fail if os.environ.get("CI") else pytest.skip)("no font with Japanese letters is installed")
