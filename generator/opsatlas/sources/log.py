"""The commits that changed a source's tables, and each table's date."""

import datetime
import re
from dataclasses import dataclass
from pathlib import PurePosixPath

from opsatlas.errors import printable
from opsatlas.sources.git import SYMLINK_MODE, Blob
from opsatlas.sources.model import Tracking

_FORMAT = "%x00%x00%H%x00%cI%x00%s"
_RECORD = re.compile(r"\0\0([0-9a-f]{40,64})\0([^\0]+)\0([^\0]*)((?:\0\n?:[^\0]+\0[^\0]+)*)")
_CHANGE = re.compile(r":\d+ (\d+) \w+ (\w+) (\w)\0([^\0]+)")
_PULL_REQUEST = re.compile(r"\(#(\d{1,9})\)\s*$|^Merge pull request #(\d{1,9})\b")


@dataclass(frozen=True)
class Commit:
    id: str
    time: datetime.datetime
    subject: str
    pull_request: int | None
    tables: dict[str, Blob]
    """Every table after this commit, by name."""
    truncated: bool
    """A shallow clone ends here, so the tables may be older than this commit."""


@dataclass(frozen=True)
class Dating:
    """When a table last changed, or why that is unknown."""

    date: datetime.date | None = None
    commit: Commit | None = None
    unknown: str = ""


def read_log(tracking: Tracking) -> list[Commit]:
    """Oldest first, along first parents: a merged branch counts on the day it landed."""
    repository = tracking.repository
    output = repository.text(
        *("-c", "log.showSignature=false", "-c", "log.follow=false", "log", "--reverse", "--root"),
        *("--first-parent", "-m", "--raw", "-z", "--no-abbrev", "--no-renames", "--no-relative"),
        *(f"--format={_FORMAT}", tracking.commit, "--", tracking.path() or "."),
    )
    shallow = repository.path / repository.text("rev-parse", "--git-path", "shallow")
    cut_at = shallow.read_text().split() if shallow.exists() else []
    commits: list[Commit] = []
    tables: dict[str, Blob] = {}
    for commit, time, subject, changes in _RECORD.findall(output):
        before, tables = tables, dict(tables)
        for mode, blob, status, path in _CHANGE.findall(changes):
            name = PurePosixPath(path).name
            if path == tracking.path(name) and tracking.covers(name):
                tables[name] = Blob(name, mode, blob)
                if status == "D":
                    del tables[name]
        if tables != before:
            number = _PULL_REQUEST.search(subject)
            commits.append(
                Commit(
                    id=commit,
                    time=datetime.datetime.fromisoformat(time),
                    subject=printable(subject, 200),
                    pull_request=int(number[1] or number[2]) if number else None,
                    tables=tables,
                    truncated=commit in cut_at,
                )
            )
    moved_from = _moved_from(tracking, commits[0]) if commits else None
    return [*read_log(moved_from), *commits] if moved_from else commits


def _moved_from(tracking: Tracking, first: Commit) -> Tracking | None:
    """Where the tables were before, if their first commit only moved them here."""
    repository = tracking.repository
    if not (parent := repository.resolve(f"{first.id}^")):
        return None
    deleted = repository.text(
        "diff-tree", "-r", "-z", "--no-renames", "--diff-filter=D", parent, first.id
    )
    arrived = {blob.id for blob in first.tables.values()}
    for blob, path in re.findall(r":\d+ \d+ (\w+) \w+ D\0([^\0]+)", deleted):
        if blob in arrived:
            folder, _, name = path.rpartition("/")
            return Tracking(repository, parent, folder, tracking.only and name)
    return None


def date_tables(tracking: Tracking, commits: list[Commit]) -> dict[str, Dating]:
    """By name; a table that is not committed is left out."""
    # Following contents, not names, keeps a renamed table's date.
    arrived: dict[str, Commit] = {}
    for commit in commits:
        arrived = {blob.id: arrived.get(blob.id, commit) for blob in commit.tables.values()}
    edited = _edited(tracking)
    dates = {}
    for name, blob in (commits[-1].tables if commits else {}).items():
        commit = arrived[blob.id]
        if tracking.path(name) in edited:
            dates[name] = Dating(unknown="uncommitted changes")
        elif blob.mode == SYMLINK_MODE:
            dates[name] = Dating(unknown="symbolic link")
        elif commit.truncated:
            dates[name] = Dating(unknown="shallow clone")
        else:
            dates[name] = Dating(commit.time.date(), commit)
    return dates


def _edited(tracking: Tracking) -> set[str]:
    if not tracking.work_tree:
        return set()
    status = tracking.repository.text(
        "status", "--porcelain", "-z", "--no-renames", "--", tracking.path() or "."
    )
    return {record[3:] for record in status.split("\0")}
