"""Sets up an environment in .venv, then starts the app or runs the tests. It needs only Python 3.14.

python run.py [ARGUMENTS FOR nnlab]
python run.py test [ARGUMENTS FOR pytest]
"""

import os
import subprocess
import sys
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parent
ENVIRONMENT = ROOT / ".venv"
IS_WINDOWS = os.name == "nt"
PYTHON = str(ENVIRONMENT / ("Scripts/python.exe" if IS_WINDOWS else "bin/python"))


def is_for_this_python() -> bool:
    settings = ENVIRONMENT / "pyvenv.cfg"
    version = f"{sys.version_info.major}.{sys.version_info.minor}."
    return settings.exists() and f"version = {version}" in settings.read_text(encoding="utf-8")


def set_up(extras: str) -> None:
    """Installs again only if the list of dependencies has changed since."""
    wanted = (ROOT / "pyproject.toml").read_bytes()
    record = ENVIRONMENT / f"installed{extras}.toml"
    if record.exists() and record.read_bytes() == wanted:
        return
    print("Setting up .venv. This takes a minute or two, once.", flush=True)
    venv.create(ENVIRONMENT, with_pip=True, clear=not is_for_this_python())
    pip = subprocess.run([PYTHON, "-m", "pip", "install", "--quiet", "--editable", f".{extras}"], cwd=ROOT)
    if pip.returncode != 0:
        sys.exit("The dependencies could not be installed; see pip's message above. Python 3.14 needs no compiler.")
    record.write_bytes(wanted)


def main(arguments: list[str]) -> int:
    if sys.version_info < (3, 14):  # noqa: UP036
        sys.exit("Nearest Neighbor Lab needs Python 3.14 or later.")
    if arguments[:1] == ["test"]:
        set_up(extras="[test]")
        os.chdir(ROOT)
        command = [PYTHON, "-m", "pytest", *arguments[1:]]
    else:
        set_up(extras="")
        command = [PYTHON, "-m", "nnlab", *arguments]
    if not IS_WINDOWS:
        os.execv(PYTHON, command)  # So that ending this process ends the app.
    return subprocess.call(command)


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
