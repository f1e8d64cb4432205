"""Tables on disk."""

import os
from functools import partial
from pathlib import Path

from opsatlas.errors import InputError, printable
from opsatlas.sources import git
from opsatlas.sources.model import (
    NOTES_FILE,
    TABLES_FOLDER,
    Entry,
    Source,
    Tracking,
    is_table,
    is_tables_folder,
)


def open_path(path: Path) -> Source:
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
    if only:
        tables = [_entry(path)]
    else:
        files = sorted(file for file in folder.iterdir() if is_table(file.name))
        tables = [_entry(_keep_inside(file, folder)) for file in files if not file.is_dir()]
    notes = folder / NOTES_FILE
    return Source(
        label=printable(str(path)),
        tables=tables,
        notes=_entry(_keep_inside(notes, folder)) if notes.exists() else None,
        tracking=partial(_tracking, folder.resolve(), only),
        folder=folder,
    )


def _keep_inside(path: Path, boundary: Path) -> Path:
    if not Path(os.path.realpath(path)).is_relative_to(boundary.resolve()):
        raise InputError(
            f"{printable(str(path))}: this symbolic link leads outside the source. "
            "Replace it with what it points to."
        )
    return path


def _entry(path: Path) -> Entry:
    if not path.is_file():
        raise InputError(f"{printable(str(path))}: not a regular file. Save the table to a file.")
    stat = path.stat()
    version = f"{path.absolute()} {stat.st_size} {stat.st_mtime_ns} {stat.st_ctime_ns}"
    return Entry(path.name, printable(str(path)), stat.st_size, version, path.read_bytes)


def _tracking(folder: Path, only: str | None) -> Tracking | None:
    repository = git.enclosing(folder)
    if not repository or not (head := repository.resolve("HEAD")):
        return None
    inside = "/".join(folder.relative_to(repository.path).parts)
    return Tracking(repository, head, inside, only, work_tree=True)
