"""Each content that a table has had: the commit that first held it, and what it replaced."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import PurePosixPath

from opsatlas.sources.commits import Change, LogEntry, list_changes, list_commits, steps_of
from opsatlas.sources.git import Blob
from opsatlas.sources.model import Tracking, is_table


@dataclass(frozen=True, eq=False)
class Version:
    """One content of a table. Bytes that come back later, or elsewhere, are the same version."""

    blob: Blob
    commit: LogEntry
    folder: str
    """Where that commit has it: empty, or ending in a slash."""
    replaced: list[Version] = field(repr=False)
    """The file's contents before the commit: two after a merge of edits, none for a new file."""
    donors: list[Version] = field(repr=False)
    """Versions of other files that its rows may have been moved from."""


def read_versions(tracking: Tracking) -> dict[str, Version]:
    """By blob id, from every branch that was merged and every folder the tables were moved from."""
    paths = {tracking.path(tracking.only or "")}
    while True:
        log = _table_changes(tracking, paths)
        origins = _moved_from(tracking, log)
        if origins <= paths:
            return _versions(log)
        paths |= origins


Log = dict[LogEntry, list[list[Change]]]
"""For each commit, parents first, its changes to tables against each of its parents."""


def _table_changes(tracking: Tracking, paths: set[str]) -> Log:
    """A path is one table, or a folder of them, which is empty or ends in a slash."""

    def is_wanted(change: Change) -> bool:
        folder, name = _split(change.path)
        return change.path in paths or (folder in paths and is_table(name))

    pathspecs = sorted(path or "." for path in paths)
    commits = list_commits(tracking.repository, tracking.commit, pathspecs)
    steps = [step for commit in commits for step in steps_of(commit)]
    changes = list_changes(tracking.repository, steps, pathspecs)
    return {
        commit: [list(filter(is_wanted, changes[step])) for step in steps_of(commit)]
        for commit in commits
    }


def _moved_from(tracking: Tracking, log: Log) -> set[str]:
    """Where tables were deleted by a commit that added the same bytes, or the same name, here."""
    added = {
        step: new_files
        for commit, by_parent in log.items()
        for step, changes in zip(steps_of(commit), by_parent, strict=True)
        if step.parent and (new_files := [change for change in changes if not change.old])
    }
    origins = set()
    for step, deleted in list_changes(tracking.repository, list(added), only_deleted=True).items():
        blobs = {change.new for change in added[step]}
        stems = {_stem(change.path) for change in added[step]}
        for change in deleted:
            folder, name = _split(change.path)
            if change.old in blobs or (is_table(name) and _stem(name) in stems):
                origins.add(folder if is_table(name) and not tracking.only else change.path)
    return origins


def _versions(log: Log) -> dict[str, Version]:
    versions: dict[str, Version] = {}

    def known(blobs: Iterable[str | None]) -> list[Version]:
        return [versions[blob] for blob in dict.fromkeys(blobs) if blob in versions]

    deleted: dict[str, str | None] = {}
    for commit, by_parent in log.items():
        changes = [change for changes in by_parent for change in changes]
        deleted |= {change.path: change.old for change in changes if not change.new}
        # A file that was deleted, even long ago, may come back under any name.
        gone = known(reversed(deleted.values()))
        overwritten = known(change.old for change in changes)
        # What a merge takes from one parent is already a version, from that parent's branch.
        for path, mode, _, blob in changes:
            if not blob or blob in versions:
                continue
            replaced = known(change.old for change in changes if change.path == path)
            if not replaced:
                replaced = [old for old in gone if _stem(old.blob.name) == _stem(path)][:1]
            donors = overwritten if replaced else [*overwritten, *gone]
            folder, name = _split(path)
            versions[blob] = Version(Blob(name, mode, blob), commit, folder, replaced, donors)
    return versions


def _split(path: str) -> tuple[str, str]:
    folder, slash, name = path.rpartition("/")
    return folder + slash, name


def _stem(path: str) -> str:
    return PurePosixPath(path).stem.lower()


def edited_tables(tracking: Tracking) -> set[str]:
    """The names of the committed files that differ on disk, if only in their line ends."""
    if not tracking.work_tree:
        return set()
    status = tracking.repository.text(
        *("status", "--porcelain", "-z", "--no-renames", "--untracked-files=no"),
        *("--", tracking.path() or "."),
    )
    # A record is two letters of status, a space and a path.
    return {record[3:].removeprefix(tracking.path()) for record in status.split("\0")}
