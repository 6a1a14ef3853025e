"""The papers' real data sets: how to recognise each, and where to find it."""

from collections.abc import Sequence
from typing import NamedTuple


class KnownSet(NamedTuple):
    """A set with neither an ``openml_id`` nor a ``builtin`` name comes from a folder only."""

    n_features: int
    class_sizes: tuple[int, ...]  # Largest first.
    openml_id: int | None = None  # A name would lead to the oldest version, which may be another table.
    builtin: str | None = None
    nominal: Sequence[int] = ()  # The columns that hold categories. All others are measured as numbers.


KNOWN_SETS = {
    "arrhythmia": KnownSet(279, (245, 50, 44, 25, 22, 15, 15, 13, 9, 5, 4, 3, 2), openml_id=5),
    "balance": KnownSet(4, (288, 288, 49), builtin="balance"),
    "bands": KnownSet(19, (230, 135)),
    "blood": KnownSet(4, (570, 178), openml_id=1464),
    "bupa": KnownSet(6, (200, 145)),
    "cardiotocography": KnownSet(21, (579, 384, 332, 252, 197, 107, 81, 72, 69, 53)),
    "cleveland": KnownSet(13, (160, 54, 35, 35, 13)),
    "climate": KnownSet(18, (494, 46), openml_id=40994),
    "dermatology": KnownSet(34, (112, 72, 61, 52, 49, 20), openml_id=35),
    "ecoli": KnownSet(7, (143, 77, 52, 35, 20, 5, 2, 2), openml_id=39),
    "german": KnownSet(20, (700, 300), openml_id=31, nominal=(0, 2, 3, 5, 6, 8, 9, 11, 13, 14, 16, 18, 19)),
    "glass": KnownSet(9, (76, 70, 29, 17, 13, 9), openml_id=41),
    "haberman": KnownSet(3, (225, 81), openml_id=43),
    "heart": KnownSet(13, (150, 120), openml_id=53),
    "hepatitis": KnownSet(19, (123, 32), openml_id=55, nominal=(1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 18)),
    "hill": KnownSet(100, (606, 606), openml_id=1479),
    "ionosphere": KnownSet(34, (225, 126), openml_id=59),
    "iris": KnownSet(4, (50, 50, 50), builtin="iris"),
    "movement_libras": KnownSet(90, (24,) * 15),
    "musk1": KnownSet(166, (269, 207), openml_id=40665),
    "optdigits": KnownSet(64, (572, 571, 568, 566, 562, 558, 558, 557, 554, 554), openml_id=28),
    "page_blocks": KnownSet(10, (4913, 329, 115, 88, 28), openml_id=30),
    "pima": KnownSet(8, (500, 268), openml_id=37),
    "ring": KnownSet(20, (3736, 3664), openml_id=1496),
    "robot": KnownSet(24, (2205, 2097, 826, 328), openml_id=1497),
    "seeds": KnownSet(7, (70, 70, 70), openml_id=1499),
    "segment": KnownSet(19, (330,) * 7, openml_id=36),
    "sonar": KnownSet(60, (111, 97), openml_id=40),
    "soybean_large": KnownSet(
        35, (40, 40, 40, 40, 20, 20, 10, 10, 10, 10, 10, 10, 10, 10, 10, 6, 6, 4, 1), nominal=range(35)
    ),
    "soybean_small": KnownSet(35, (17, 10, 10, 10)),
    "thyroid": KnownSet(21, (6666, 368, 166)),
    "tic_tac_toe": KnownSet(9, (626, 332), openml_id=50, nominal=range(9)),
    "vehicle": KnownSet(18, (218, 217, 212, 199), openml_id=54),
    "wdbc": KnownSet(30, (357, 212), builtin="breast-cancer"),
    "wine": KnownSet(13, (71, 59, 48), builtin="wine"),
    "wine_keel": KnownSet(13, (71, 59, 48), builtin="wine"),
    "winequality_red": KnownSet(11, (681, 638, 199, 53, 18, 10), openml_id=40691),
    "wpbc": KnownSet(33, (151, 47)),
    "yeast": KnownSet(8, (463, 429, 244, 163, 51, 44, 35, 30, 20, 5), openml_id=181),
}
# Wine's KEEL copy has the same rows as Wine. Only the MAPNN paper's own table counts both.
DISTINCT_SETS = tuple(name for name in KNOWN_SETS if name != "wine_keel")
