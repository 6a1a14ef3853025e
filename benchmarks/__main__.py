"""``python -m benchmarks [PART ...]`` prints Markdown tables. With no part, it runs every speed target."""

import argparse
from importlib import import_module

PARTS = (
    "library",
    "browser",
    "lecture",
    "estimators",
    "wide",
    "views",
    "controls",
    "tables",
    "commands",
    "classroom",
    "stopping",
    "memory",
    "corners",
)

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("parts", nargs="*", metavar="PART", help=", ".join(PARTS))
for part in parser.parse_args().parts or PARTS[:2]:
    if part not in PARTS:
        parser.error(f"there is no part called {part}")
    for line in import_module(f"benchmarks.{part}").run():
        print(line, flush=True)
