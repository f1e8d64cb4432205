"""Replacing a folder or a file so that a failure or an interruption leaves the old one whole."""

import contextlib
import os
import shutil
import signal
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

from opsatlas.errors import InputError


@contextlib.contextmanager
def replacing(folder: Path, kind: str) -> Iterator[Path]:
    """An empty folder that takes the place of `folder` if the block succeeds."""
    target = folder.resolve()
    manifest = f".opsatlas-{kind}"
    if (
        target.exists()
        and not (target / manifest).is_file()
        and (target.is_file() or any(target.iterdir()))
    ):
        raise InputError(
            f"{folder}: not empty, and not an earlier opsatlas {kind}. Choose another -d DIR."
        )
    if Path.cwd().is_relative_to(target):
        raise InputError(
            f"{folder}: this is the current folder, or holds it. Choose another -d DIR."
        )
    target.parent.mkdir(parents=True, exist_ok=True)
    if target.is_mount() or not os.access(target.parent, os.W_OK):
        raise InputError(
            f"{folder}: this folder cannot be swapped for a new one. "
            f"Choose a folder inside it, such as -d {folder / kind}."
        )
    # Without this, `kill` would end the process before it could tidy up.
    previous = signal.signal(signal.SIGTERM, lambda *_: sys.exit(128 + signal.SIGTERM))
    try:
        with tempfile.TemporaryDirectory(prefix=f".{target.name}-", dir=target.parent) as scratch:
            new, old = Path(scratch, "new"), Path(scratch, "old")
            new.mkdir()
            yield new
            (new / manifest).write_text("\n".join(_listing(new)), encoding="utf-8")
            if (target / manifest).is_file():
                _keep_additions(
                    target, new, set((target / manifest).read_text("utf-8").split("\n"))
                )
            try:
                if target.exists():
                    target.rename(old)
                new.rename(target)
            finally:
                if old.exists() and not target.exists():
                    old.rename(target)
    finally:
        signal.signal(signal.SIGTERM, previous)


def write_atomically(file: Path, content: bytes) -> None:
    target = file.resolve()
    with tempfile.TemporaryDirectory(prefix=f".{target.name}-", dir=target.parent) as scratch:
        new = Path(scratch, target.name)
        new.write_bytes(content)
        shutil.copymode(target, new)
        new.replace(target)


def _listing(folder: Path) -> list[str]:
    return sorted(
        f"{parent[len(str(folder)) :]}/{name}".replace(os.sep, "/")
        for parent, folders, files in os.walk(folder)
        for name in folders + files
    )


def _keep_additions(old: Path, new: Path, generated: set[str], inside: str = "") -> None:
    """Carry over what somebody else put there, such as a CNAME or a .git."""
    for path in old.iterdir():
        name, copy = f"{inside}/{path.name}", new / path.name
        is_folder = path.is_dir() and not path.is_symlink()
        if is_folder and (name in generated or copy.is_dir()):
            _keep_additions(path, copy, generated, name)
        elif name not in generated and not copy.exists():
            new.mkdir(parents=True, exist_ok=True)
            if is_folder:
                shutil.copytree(path, copy, symlinks=True)
            else:
                shutil.copy2(path, copy, follow_symlinks=False)
