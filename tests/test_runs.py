import numpy as np
import pytest
from numpy.testing import assert_array_equal

from nnlab.runs import Runs


@pytest.mark.parametrize("shape", [(1, 1), (3, 7), (500, 560), (40, 8000)])
@pytest.mark.parametrize("n_changes", [0, 1, 500])
def test_an_image_comes_back_from_its_runs(shape, n_changes):
    changes = np.zeros(shape, np.uint8)
    changes.flat[np.random.RandomState(0).randint(changes.size, size=n_changes)] = 1
    image = changes.cumsum().astype(np.uint8).reshape(shape)
    runs = Runs.of(image)
    assert_array_equal(runs.image(), image)
    assert len(runs.values) <= n_changes + 6
