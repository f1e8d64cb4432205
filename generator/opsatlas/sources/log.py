"""The commits that changed a source's tables, as they landed on its branch."""

from dataclasses import dataclass

from opsatlas.sources.commits import LogEntry, list_changes, list_commits, steps_of
from opsatlas.sources.git import Blob
from opsatlas.sources.model import Tracking


@dataclass(frozen=True, eq=False)
class Commit(LogEntry):
    """A commit that changed a table."""

    tables: dict[str, Blob]
    """Every table after this commit, by name."""


def read_log(tracking: Tracking) -> list[Commit]:
    """Oldest first, along first parents: a merged branch counts on the day it landed."""
    repository, paths = tracking.repository, [tracking.path() or "."]
    entries = list_commits(repository, tracking.commit, paths, first_parent=True)
    changes = list_changes(repository, [steps_of(entry)[0] for entry in entries], paths)
    commits: list[Commit] = []
    tables: dict[str, Blob] = {}
    for entry, changed in zip(entries, changes.values(), strict=True):
        before, tables = tables, dict(tables)
        for path, mode, _, blob in changed:
            name = path.rpartition("/")[2]
            if path != tracking.path(name) or not tracking.covers(name):
                continue
            if blob:
                tables[name] = Blob(name, mode, blob)
            else:
                del tables[name]
        if tables != before:
            commits.append(Commit(**vars(entry), tables=tables))
    moved_from = _moved_from(tracking, commits[0]) if commits else None
    return [*read_log(moved_from), *commits] if moved_from else commits


def _moved_from(tracking: Tracking, first: Commit) -> Tracking | None:
    """Where the tables were before, if their first commit only moved them here."""
    step = steps_of(first)[0]
    if not step.parent:
        return None
    arrived = {blob.id for blob in first.tables.values()}
    for change in list_changes(tracking.repository, [step], only_deleted=True)[step]:
        if change.old in arrived:
            folder, _, name = change.path.rpartition("/")
            return Tracking(tracking.repository, step.parent, folder, tracking.only and name)
    return None
