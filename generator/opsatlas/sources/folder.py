"""Tables on disk."""

import hashlib
import os
from functools import partial
from pathlib import Path
from typing import BinaryIO

from opsatlas import limits
from opsatlas.errors import InputError, printable
from opsatlas.sources import git
from opsatlas.sources.model import (
    NOTES_FILE,
    TABLES_FOLDER,
    Entry,
    Known,
    Source,
    Tracking,
    is_passed_over,
    is_read,
    is_tables_folder,
)


def open_path(path: Path) -> Source:
    """Open a table, a folder of tables, or a checkout that has docs/ops."""
    if not path.exists():
        raise InputError(
            f"{printable(str(path))}: no such file or folder. Give a table, a folder of tables, "
            "a checkout that has docs/ops, or a git URL."
        )
    given = path
    if (path / TABLES_FOLDER).is_dir() and (
        (path / ".git").exists() or not is_tables_folder(file.name for file in path.iterdir())
    ):
        path /= TABLES_FOLDER
        _keep_inside(path, given)
    folder, only = (path, None) if path.is_dir() else (path.parent, path.name)
    # A PR can turn docs/ops itself into a link.
    if checkout := git.enclosing(Path(os.path.abspath(path)).parent):  # noqa: PTH100
        _keep_inside(path, checkout.path)
    # Two levels of subfolders catch a misplaced table without crawling a whole disk.
    found = [path] if only else [f for depth in ("*", "*/*", "*/*/*") for f in folder.glob(depth)]
    files = {file.relative_to(folder).as_posix(): file for file in sorted(found)}
    tables = [
        _entry(name, file if only else _keep_inside(file, folder))
        for name, file in files.items()
        if only or (is_read(name) and not file.is_dir())
    ]
    notes = folder / NOTES_FILE
    return Source(
        label=printable(str(path)),
        tables=tables,
        notes=_entry(NOTES_FILE, _keep_inside(notes, folder)) if notes.exists() else None,
        tracking=partial(_tracking, folder.resolve(), only),
        folder=folder,
        passed_over=[] if only else list(filter(is_passed_over, files)),
        is_one_table=bool(only),
    )


def open_stream(stream: BinaryIO) -> Source:
    """Open one table that arrives on standard input or through a pipe."""
    # One byte past the limit is enough for the reader to refuse it.
    data = stream.read(limits.FILE_BYTES + 1)
    version = hashlib.sha256(data).hexdigest()
    entry = Entry("stdin", "stdin", len(data), version, Known(data))
    return Source("stdin", [entry], notes=None, tracking=Known(None), is_one_table=True)


def _keep_inside(path: Path, boundary: Path) -> Path:
    if not Path(os.path.realpath(path)).is_relative_to(boundary.resolve()):
        raise InputError(
            f"{printable(str(path))}: this symbolic link leads outside the source. "
            "Replace it with what it points to."
        )
    return path


def _entry(name: str, path: Path) -> Entry:
    if not path.is_file():
        raise InputError(f"{printable(str(path))}: not a regular file. Save the table to a file.")
    stat = path.stat()
    version = f"{path.absolute()} {stat.st_size} {stat.st_mtime_ns} {stat.st_ctime_ns}"
    return Entry(name, printable(str(path)), stat.st_size, version, path.read_bytes)


def _tracking(folder: Path, only: str | None) -> Tracking | None:
    repository = git.enclosing(folder)
    if not repository or not (head := repository.resolve("HEAD")):
        return None
    inside = "/".join(folder.relative_to(repository.path).parts)
    return Tracking(repository, head, inside, only, work_tree=True)
