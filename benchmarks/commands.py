"""The command line, start-up included."""

import subprocess
import sys
import tempfile
from collections.abc import Iterator
from functools import partial
from pathlib import Path

import nnlab
from benchmarks.timing import header, ms, row, timed

LINES = [
    "--help",
    "map moons --rule mapnn -o map.svg",
    "map large.csv --rule mapnn -o map.png",
    "predict small.csv small.csv --rule blend -o labels.csv",
    "predict large.csv large.csv --rule knn -o labels.csv",
    "compare iris wine --rules knn,mapnn,hc -o errors.csv",
]


def run() -> Iterator[str]:
    yield header("Command (small: 400 × 8; large: 50,000 × 8)", "Time")
    with tempfile.TemporaryDirectory() as folder:
        for name, size in (("small", 100), ("large", 12_500)):
            nnlab.make_dataset("gaussian-i", size).to_frame().to_csv(Path(folder) / f"{name}.csv", index=False)
        lines = {f"python -c '{code}'": ["-c", code] for code in ("import nnlab", "import sklearn.neighbors")}
        for name, arguments in (lines | {f"nnlab {line}": ["-m", "nnlab", *line.split()] for line in LINES}).items():
            command = partial(subprocess.run, [sys.executable, *arguments], cwd=folder, check=True, capture_output=True)
            yield row(f"`{name}`", ms(timed(command, 3, 3)[0]))
