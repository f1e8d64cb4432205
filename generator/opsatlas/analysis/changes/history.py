"""A source's past: what each commit changed, and how support grew."""

import datetime
from collections import defaultdict
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

from opsatlas.analysis.changes.diff import Change, Diff
from opsatlas.sources.log import Commit
from opsatlas.tables.findings import Finding


class Event(NamedTuple):
    commit: Commit
    diff: Diff


class Level(NamedTuple):
    date: datetime.date
    full: int
    partial: int


@dataclass(frozen=True)
class History:
    events: list[Event] = field(default_factory=list)
    """Newest first."""
    findings: list[Finding] = field(default_factory=list)
    caveat: str = ""
    """Why the history is missing or incomplete."""

    @cached_property
    def by_op(self) -> dict[str, list[tuple[Commit, Change]]]:
        """Changes of verdict or status, without cases that only came or went with the suite."""
        found = defaultdict(list)
        for commit, diff in self.events:
            for change in diff.changes:
                supported = {change.before, change.after} & {"full", "partial"}
                if change.changes_verdicts or (supported and change.before != change.after):
                    found[change.op].append((commit, change))
        return dict(found)

    def levels(self, backend: str) -> list[Level]:
        """Oldest first."""
        return [
            Level(commit.time.date(), *diff.support[backend])
            for commit, diff in reversed(self.events)
            if backend in diff.support
        ]
