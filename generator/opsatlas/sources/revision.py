"""Tables at one commit of a repository."""

from functools import partial
from pathlib import Path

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
    is_table,
    is_tables_folder,
)


def open_local(path: Path, revision: str) -> Source:
    """A path in a checkout, or a bare repository. The path need not exist any more."""
    absolute = path.resolve()
    bare = (absolute / "HEAD").is_file() and (absolute / "objects").is_dir()
    repository = git.Repository(absolute) if bare else git.enclosing(absolute)
    if not repository:
        raise InputError(f"{printable(str(path))}: not in a git repository, so it has no #REV.")
    inside = "/".join(absolute.relative_to(repository.path).parts)
    return open_revision(repository, revision, str(path), inside)


def open_revision(repository: git.Repository, revision: str, name: str, path: str = "") -> Source:
    """Open `path` at a revision. Messages call the repository `name`."""
    label = printable(f"{name}#{revision}")
    commit = None if revision.startswith("-") else repository.resolve(revision)
    if not commit:
        raise InputError(
            f"{label}: no such revision. Give a branch, tag or commit; in a shallow clone, "
            "fetch it first."
        )
    if is_table(path.rpartition("/")[2]):
        folder, _, only = path.rpartition("/")
        tracking = Tracking(repository, commit, folder, only)
    else:
        tracking = Tracking(repository, commit, f"{path}/{TABLES_FOLDER}".lstrip("/"))
        beside = (blob.name for blob in repository.files(commit, f"{path}/")) if path else ()
        if is_tables_folder(beside) or not repository.files(commit, tracking.path()):
            tracking = Tracking(repository, commit, path)
    files = repository.files(commit, tracking.path(), recursive=not tracking.only)
    is_wanted = tracking.covers if tracking.only else is_read
    blobs = [blob for blob in files if is_wanted(blob.name) or blob.name == NOTES_FILE]
    entries = {entry.name: entry for entry in entries_of(tracking, blobs, label)}
    notes = entries.pop(NOTES_FILE, None)
    on_disk = None if repository.url else repository.path / tracking.folder
    return Source(
        label,
        list(entries.values()),
        notes,
        tracking=Known(tracking),
        folder=on_disk,
        passed_over=[b.name for b in files if not tracking.only and is_passed_over(b.name)],
        is_one_table=bool(tracking.only),
    )


def entries_of(tracking: Tracking, blobs: list[git.Blob], label: str) -> list[Entry]:
    """The blobs as files that can be read. A mirror downloads them now, all at once."""
    sizes = tracking.repository.sizes([blob.id for blob in blobs])
    entries = []
    for blob in blobs:
        location = printable(f"{label}:{tracking.path(blob.name)}".lstrip(":"))
        read = partial(_read, tracking.repository, blob, location)
        entries.append(Entry(blob.name, location, sizes[blob.id], blob.id, read))
    return entries


def _read(repository: git.Repository, blob: git.Blob, location: str) -> bytes:
    if blob.mode == git.SYMLINK_MODE:
        raise InputError(f"{location}: this is a symbolic link. Commit the table itself.")
    return repository.read(blob.id)
