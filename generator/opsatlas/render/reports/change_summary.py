"""A diff arranged for reading, the same way in pages, feeds and reports."""

from dataclasses import dataclass, field
from typing import NamedTuple

from opsatlas.analysis.changes.diff import Change, Diff
from opsatlas.render import words

SPLIT_REASON = "a new parameter now decides the verdict"


class Line(NamedTuple):
    """Ops that changed for the same reason."""

    outcome: str
    reason: str
    counts: dict[str, int]


@dataclass
class BackendSummary:
    backend: str
    is_new: bool
    vanished: bool
    changes: list[Change] = field(default_factory=list)

    def total(self, outcome: str) -> int:
        return sum(getattr(change, outcome) for change in self.changes)

    def lines(self, *outcomes: str) -> list[Line]:
        found: dict[tuple[str, str], dict[str, int]] = {}
        for outcome in outcomes or ("lost", "split", "gained"):
            for change in sorted(self.changes, key=lambda change: -getattr(change, outcome)):
                if count := getattr(change, outcome):
                    reason = getattr(change, f"{outcome}_when", SPLIT_REASON)
                    found.setdefault((outcome, reason), {})[change.op] = count
        return [Line(*key, counts) for key, counts in found.items()]

    @property
    def new_ops(self) -> list[Change]:
        return [c for c in self.changes if c.before == "unprobed" and not self.is_new]

    @property
    def vanished_ops(self) -> list[Change]:
        return [c for c in self.changes if c.vanished and not self.vanished]

    @property
    def headline(self) -> str:
        if self.vanished:
            return "table removed"
        if self.is_new:
            supported = sum(change.after != "none" for change in self.changes)
            probed = words.count(len(self.changes), "op")
            return f"first table, with support for {supported} of {probed}"
        parts = [
            f"{n:,} {outcome}"
            for outcome in ("lost", "split", "gained")
            if (n := self.total(outcome))
        ]
        return ", ".join(parts) or "no verdict changed"

    @property
    def suite(self) -> str:
        """Cases that only came or went with the test suite."""
        if self.is_new or self.vanished:
            return ""
        added, removed = self.total("added"), self.total("removed")
        parts = [f"{words.count(added, 'case')} added"] * bool(added)
        parts += [f"{words.count(removed, 'case')} removed"] * bool(removed)
        return ", ".join(parts)


def summarise(diff: Diff) -> list[BackendSummary]:
    """One summary for each changed backend."""
    summaries: dict[str, BackendSummary] = {}
    for change in diff.changes:
        name = change.backend
        if name not in summaries:
            summaries[name] = BackendSummary(
                name, name in diff.new_backends, name in diff.vanished_backends
            )
        summaries[name].changes.append(change)
    return list(summaries.values())
