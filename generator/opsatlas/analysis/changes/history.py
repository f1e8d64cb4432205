"""A source's past: what each commit changed, and how support grew."""

import datetime
from collections import defaultdict
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

from opsatlas.analysis.changes.model import Change, ColumnDiff, Diff
from opsatlas.sources.log import Commit
from opsatlas.tables.findings import Finding


class Event(NamedTuple):
    """A commit, and what it changed in the tables."""

    commit: Commit
    diff: Diff


class Level(NamedTuple):
    """How many ops a backend supported from a day on."""

    date: datetime.date
    full: int
    partial: int


@dataclass(frozen=True)
class History:
    """Every commit to the tables."""

    events: list[Event] = field(default_factory=list)
    """Newest first."""
    findings: list[Finding] = field(default_factory=list)
    caveat: str = "These tables have no history: they are not in git."
    """Why the history is missing or incomplete."""

    @cached_property
    def by_op(self) -> dict[str, list[tuple[Commit, ColumnDiff, Change]]]:
        """Changes of verdict or status, without cases that only came or went with the suite."""
        found = defaultdict(list)
        for commit, diff in self.events:
            for column in diff.columns:
                for change in column.changes:
                    supported = {change.before, change.after} & {"full", "partial"}
                    if change.changes_verdicts or (supported and change.before != change.after):
                        found[change.op].append((commit, column, change))
        return dict(found)

    def levels(self, key: str) -> list[Level]:
        """How support grew in the column with this key, oldest first."""
        return [
            Level(commit.time.date(), column.full, column.partial)
            for commit, diff in reversed(self.events)
            for column in diff.columns
            if column.key == key
        ]
