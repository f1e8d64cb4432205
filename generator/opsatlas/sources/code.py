"""The commits to each backend's source code, where the tables lie in a repository of ggml."""

import datetime
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import PurePosixPath

from opsatlas.sources.commits import LogEntry, Step, list_changes, list_commits, steps_of
from opsatlas.sources.model import Tracking

_SOURCES = "ggml/src"
_PREFIX = "ggml-"

Since = LogEntry | datetime.date
"""When a table was made: by a commit, or on a day that `backends.toml` gives."""


def code_folders(tracking: Tracking) -> dict[str, str]:
    """The path of each folder `ggml/src/ggml-NAME`, by NAME.

    A project may keep llama.cpp in a subfolder, so the `ggml` nearest to the tables is taken.
    """
    tables = PurePosixPath(tracking.folder)
    places = [root / _SOURCES for root in (tables, *tables.parents)]
    listing = tracking.repository.text(
        *("ls-tree", "-d", "-z", "--name-only", "--full-tree", tracking.commit),
        *("--", *(f"{place}/" for place in places)),
    )
    folders = [PurePosixPath(path) for path in listing.split("\0")]
    for place in places:
        found = {
            folder.name.removeprefix(_PREFIX): str(folder)
            for folder in folders
            if folder.parent == place and folder.name.startswith(_PREFIX)
        }
        if found:
            return found
    return {}


@dataclass(frozen=True)
class CodeLog:
    """The commits that came after some starting points, and the folders that each changed."""

    later: dict[Since, list[LogEntry]]
    """Newest first."""
    changed: dict[str, set[str]]
    """By folder, the ids of the commits that changed it."""

    def since(self, start: Since, folders: Iterable[str]) -> list[LogEntry] | None:
        """The later commits to any of the folders, or None if a shallow clone hides some."""
        if any(commit.truncated for commit in self.later[start]):
            return None
        wanted = set().union(*(self.changed[folder] for folder in folders))
        return [commit for commit in self.later[start] if commit.id in wanted]


def read_code_log(tracking: Tracking, folders: Sequence[str], starts: Iterable[Since]) -> CodeLog:
    """Answer for every folder and starting point with one pass over the repository's trees."""
    commits = list_commits(tracking.repository, tracking.commit)[::-1]
    later = {start: _later(commits, start) for start in starts}
    # A merge only repeats the changes of the commits that it brings in.
    wanted = {c.id: c for listed in later.values() for c in listed if len(c.parents) <= 1}
    steps: list[Step] = [steps_of(commit)[0] for commit in wanted.values()]
    changed: dict[str, set[str]] = {folder: set() for folder in folders}
    # All the folders are siblings, so a path's folder is the same number of parts long.
    depth = folders[0].count("/") + 1
    for step, changes in list_changes(tracking.repository, steps, folders).items():
        for change in changes:
            changed["/".join(change.path.split("/")[:depth])].add(step.commit)
    return CodeLog(later, changed)


def _later(commits: list[LogEntry], start: Since) -> list[LogEntry]:
    """The commits, given children first, that a table made at `start` cannot have seen.

    For a commit, ancestry decides and not time: an old commit on a branch that was merged after
    the table is news to the table.
    """
    if isinstance(start, datetime.date):
        return [commit for commit in commits if commit.time.date() > start]
    seen = {start.id}
    later = []
    for commit in commits:
        if commit.id in seen:
            seen.update(commit.parents)
        else:
            later.append(commit)
    return later
