"""Writing a folder or a file so that a failure or an interruption leaves the old one whole."""

import contextlib
import glob
import os
import shutil
import signal
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from filelock import FileLock, Timeout

from opsatlas.commands.merging import Merge
from opsatlas.errors import InputError, printable

_LOCK = "opsatlas.lock"


@contextlib.contextmanager
def replacing(folder: Path, kind: str) -> Iterator[Path]:
    """An empty folder, whose contents move into `folder` if the block succeeds."""
    target = folder.resolve()
    manifest_file, prefix = target / f".opsatlas-{kind}", f".{target.name}-"
    target.parent.mkdir(parents=True, exist_ok=True)
    # Files move by renaming, which works only within one file system.
    is_cut_off = os.path.ismount(target) or not os.access(target.parent, os.W_OK)
    workplace = target if is_cut_off and target.is_dir() else target.parent
    _clear_leftovers(workplace, prefix)
    is_in_use = target.is_file() or (target.is_dir() and any(target.iterdir()))
    if is_in_use and not manifest_file.is_file():
        raise InputError(
            f"{folder}: not empty, and not an earlier opsatlas {kind}. Choose another -d DIR."
        )
    with (
        # Without this, `kill` would end the process before it could tidy up.
        _handling(signal.SIGTERM, lambda *_: sys.exit(128 + signal.SIGTERM)),
        tempfile.TemporaryDirectory(prefix=prefix, dir=workplace) as scratch,
        FileLock(Path(scratch, _LOCK)),
    ):
        staging = Path(scratch, "new")
        staging.mkdir()
        yield staging
        merge = Merge(staging, target, manifest_file)
        if merge.conflicts:
            raise InputError(_conflict_message(folder, merge.conflicts))
        with _handling(signal.SIGTERM, signal.SIG_IGN), _handling(signal.SIGINT, signal.SIG_IGN):
            target.mkdir(exist_ok=True)
            merge.apply()


def write_atomically(file: Path, content: bytes) -> None:
    """Replace a file's contents in one step, and keep its mode."""
    target = file.resolve()
    with tempfile.TemporaryDirectory(prefix=f".{target.name}-", dir=target.parent) as scratch:
        new = Path(scratch, target.name)
        new.write_bytes(content)
        shutil.copymode(target, new)
        new.replace(target)


def _clear_leftovers(workplace: Path, prefix: str) -> None:
    """Remove the scratch folders of runs that were killed. A live run holds its lock."""
    for lock in workplace.glob(f"{glob.escape(prefix)}*/{_LOCK}"):
        with contextlib.suppress(Timeout, OSError):
            with FileLock(lock, timeout=0):
                pass
            shutil.rmtree(lock.parent)


def _conflict_message(folder: Path, paths: list[str]) -> str:
    more = f" (and {len(paths) - 1:,} more)" if paths[1:] else ""
    return (
        f"{printable(f'{folder}{paths[0]}')}{more}: you wrote or edited this, and a generated file "
        "needs its place. Move it away, or delete it, and run this again. Nothing was changed."
    )


@contextlib.contextmanager
def _handling(number: int, handler: Any) -> Iterator[None]:
    previous = signal.signal(number, handler)
    try:
        yield
    finally:
        signal.signal(number, previous)
