"""Listing commits, and the files that they changed.

Only git's plumbing commands are used. `git log` and `git diff` obey dozens of personal settings,
such as `log.diffMerges` and `diff.orderFile`; `rev-list` and `diff-tree` ignore them. Neither
opens a file, so a partial clone fetches nothing for them.
"""

import datetime
import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from opsatlas.errors import printable
from opsatlas.sources.git import Repository

SUBJECT_LENGTH = 200

_PULL_REQUEST = re.compile(
    r"""
    \(\#(\d{1,9})\)\s*$                       # A squashed PR: "CUDA: add XIELU (#17895)".
    | ^Merge\ pull\ request\ \#(\d{1,9})\b    # A merged one.
    """,
    re.VERBOSE,
)
_DIFF_FIELD = re.compile(
    r"""
    :\d+\ (\d+)\ (\w+)\ (\w+)\ \w\0    # A changed file: two modes, two ids and a status,
    ([^\0]+)\0                         # and then its path.
    | \w+\0                            # Or a commit's id, which opens that commit's changes.
    """,
    re.VERBOSE,
)


@dataclass(frozen=True)
class LogEntry:
    """One commit, without its contents."""

    id: str
    parents: tuple[str, ...]
    time: datetime.datetime
    """When it was committed."""
    raw_subject: str
    truncated: bool
    """A shallow clone ends here, so the commit's files may be older than it is."""

    @property
    def subject(self) -> str:
        """The subject as one bounded line, fit to be shown."""
        return printable(self.raw_subject, SUBJECT_LENGTH)

    @property
    def pull_request(self) -> int | None:
        """The number of the PR that the subject credits."""
        number = _PULL_REQUEST.search(self.raw_subject)
        return int(number[1] or number[2]) if number else None


class Change(NamedTuple):
    """What a commit did to one file. An id is None where the file does not exist."""

    path: str
    mode: str
    old: str | None
    new: str | None


class Step(NamedTuple):
    """A commit and the parent to compare it with, which is empty for a first commit."""

    commit: str
    parent: str


def list_commits(
    repository: Repository, head: str, paths: Sequence[str] = (), *, first_parent: bool = False
) -> list[LogEntry]:
    """The commits that lead to `head`, parents first; with `paths`, those that touch them."""
    output = repository.text(
        *("rev-list", "--reverse", "--date-order", "--full-history", "--encoding=UTF-8"),
        *(["--first-parent"] if first_parent else []),
        *("--format=%H%x00%P%x00%cI%x00%s", head, "--", *paths),
    )
    shallow = repository.path / repository.text("rev-parse", "--git-path", "shallow")
    cut_at = set(shallow.read_text().split()) if shallow.exists() else set()
    entries = []
    # Git puts a heading of its own before each formatted line.
    for line in output.split("\n")[1::2]:
        commit, parents, time, subject = line.split("\0", 3)
        truncated = commit in cut_at
        entries.append(LogEntry(commit, tuple(parents.split()), _time(time), subject, truncated))
    return entries


def commit_time(repository: Repository, commit: str) -> datetime.datetime:
    """When one commit was committed."""
    return _time(repository.text("rev-list", "-1", "--format=%cI", commit).split("\n")[-1])


def _time(text: str) -> datetime.datetime:
    try:
        return datetime.datetime.fromisoformat(text)
    except ValueError:
        # Git stores any year, even one past 9999. It is then reported as a date in the future.
        return datetime.datetime(datetime.MAXYEAR, 1, 1, tzinfo=datetime.UTC)


def steps_of(commit: LogEntry) -> list[Step]:
    """A commit with each of its parents in turn."""
    return [Step(commit.id, parent) for parent in commit.parents or ("",)]


def list_changes(
    repository: Repository,
    steps: Sequence[Step],
    paths: Sequence[str] = (),
    *,
    only_deleted: bool = False,
) -> dict[Step, list[Change]]:
    """The files under `paths` that each step changed, from one run of git."""
    if not steps:
        return {}
    output = repository.text(
        *("diff-tree", "--stdin", "--always", "--root", "-r", "-z", "--no-renames"),
        *(["--diff-filter=D"] if only_deleted else []),
        *("--", *paths),
        lines=[" ".join(step).strip() for step in steps],
    )
    changes: list[list[Change]] = []
    for mode, old, new, path in _DIFF_FIELD.findall(output):
        if path:
            changes[-1].append(Change(path, mode, _existing(old), _existing(new)))
        else:
            changes.append([])
    return dict(zip(steps, changes, strict=True))


def _existing(blob: str) -> str | None:
    """Git writes an id of zeros for a file that is not there."""
    return blob if blob.strip("0") else None
