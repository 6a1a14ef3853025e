import pytest

from nnlab.data.tables import read_table
from nnlab.data.tables.openml import Offline
from nnlab.experiments.papers import paper_datasets


@pytest.fixture(autouse=True)
def offline(monkeypatch):
    """No test reaches OpenML. Gives the list of what was asked of it."""
    asked = []

    def read_files_only(source, **options):
        if str(source).startswith("openml:"):
            asked.append(source)
            raise Offline("No route.")
        return read_table(source, **options)

    monkeypatch.setattr(paper_datasets, "read_table", read_files_only)
    return asked
