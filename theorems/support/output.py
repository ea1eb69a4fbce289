"""Writes files so that a failure or an interruption leaves the earlier ones whole."""

from __future__ import annotations

import os
import secrets
import shutil
import signal
import tempfile
import threading
from collections.abc import Iterator, Mapping
from contextlib import ExitStack, contextmanager
from functools import partial
from pathlib import Path

from theorems.support.errors import UsageError


@contextmanager
def _named_errors(path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise UsageError(f"Cannot write to {path}: {error.strerror or error}.") from None


def check_folder(folder: Path) -> None:
    """Fail now, not after the work is done, if nothing can be written there."""
    with _named_errors(folder):
        nearest = next(
            path for path in (folder, *folder.absolute().parents) if os.path.lexists(path)
        )
        tempfile.TemporaryFile(dir=nearest).close()


def check_file(path: Path) -> None:
    if os.path.exists(path) and not os.path.isfile(path):
        what = "a folder" if os.path.isdir(path) else "a device or a pipe"
        raise UsageError(f"Cannot write to {path}: it is {what}.")
    check_folder(path.parent)


def write_files(folder: Path, files: Mapping[str, bytes]) -> None:
    """Write all the files beside their places first, and then move them in. Others are left alone."""
    for name in files:
        if Path(name).is_absolute() or ".." in Path(name).parts:
            raise UsageError(f"The file name {name!r} leads outside {folder}.")
        check_file(folder / name)
    with _named_errors(folder):
        folder.mkdir(parents=True, exist_ok=True)
        # Not mkdtemp: on Windows, files made in its folder stay their owner's alone when they move.
        staging = folder / f".theorems-{secrets.token_hex(8)}"
        staging.mkdir()
        try:
            for number, (name, content) in enumerate(files.items()):
                (staging / str(number)).write_bytes(content)
                (folder / name).parent.mkdir(exist_ok=True)
            with _uninterrupted():
                _move_in(staging, [folder / name for name in files])
        finally:
            shutil.rmtree(staging, ignore_errors=True)


def _move_in(staging: Path, places: list[Path]) -> None:
    """If a file cannot be replaced, as an open one on Windows, those before it are put back."""
    with ExitStack() as undo:
        for number, place in enumerate(places):
            earlier = shutil.copy2(place, staging / f"{number}.old") if place.exists() else None
            os.replace(staging / str(number), place)
            undo.callback(partial(os.replace, earlier, place) if earlier else place.unlink)
        undo.pop_all()


@contextmanager
def _uninterrupted() -> Iterator[None]:
    """Hold back Ctrl-C until the block is done."""
    if threading.current_thread() is not threading.main_thread():
        yield
        return
    received: list[int] = []
    previous = signal.signal(signal.SIGINT, lambda number, _: received.append(number))
    try:
        yield
    finally:
        signal.signal(signal.SIGINT, previous)
    if received:
        signal.raise_signal(signal.SIGINT)
