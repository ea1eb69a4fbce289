"""From a fresh clone, with nothing but Python 3.11 or newer.

    python run.py report [ARGUMENTS]   any `theorems` command
    python run.py test [ARGUMENTS]     the tests

Each makes a virtual environment of its own, and installs the project there once.
"""

from __future__ import annotations

import os
import subprocess
import sys
import venv
from pathlib import Path

PROJECT = Path(__file__).resolve().parent


def environment(name: str, extras: str) -> Path:
    folder = PROJECT / name
    python = folder / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
    installed, wanted = folder / "installed.toml", (PROJECT / "pyproject.toml").read_bytes()
    if not installed.exists() or installed.read_bytes() != wanted:
        print(f"Installing into {name}. This happens once.", file=sys.stderr, flush=True)
        venv.create(folder, with_pip=True, symlinks=os.name != "nt")
        pip = [python, "-m", "pip", "install", "--quiet", "--disable-pip-version-check"]
        if subprocess.call([*pip, "--editable", f".{extras}"], cwd=PROJECT):
            sys.exit("The installation failed; pip's message is above.")
        installed.write_bytes(wanted)
    return python


def main(arguments: list[str]) -> int:
    if sys.version_info < (3, 11):  # noqa: UP036
        sys.exit("This project needs Python 3.11 or newer.")
    if arguments[:1] == ["test"]:
        python = environment(".venv-test", "[test]")
        return subprocess.call(
            [python, "-m", "pytest", "-n", "auto", "--dist", "worksteal", *arguments[1:]],
            cwd=PROJECT,
        )
    return subprocess.call([environment(".venv", "[ml]"), "-m", "theorems", *arguments])


if __name__ == "__main__":
    try:
        sys.exit(main(sys.argv[1:]))
    except KeyboardInterrupt:
        sys.exit(130)
