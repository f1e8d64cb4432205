"""Findings: things worth a look that do not stop a build."""

from dataclasses import dataclass
from typing import Literal

FindingKind = Literal[
    "skipped",
    "disagreement",
    "cut off",
    "future date",
    "spread",
    "conflict",
    "repeats",
    "unknown",
    "unused note",
    "old version",
    "stale",
]
_SUSPECT: set[FindingKind] = {"skipped", "disagreement", "spread", "cut off", "future date"}


@dataclass(frozen=True)
class Finding:
    """One oddity, at a line of a file. A finding about a whole source has no file."""

    kind: FindingKind
    file: str
    line: int | None
    message: str

    @property
    def suspect(self) -> bool:
        """Whether it casts doubt on a table. That makes it a warning, which fails `--strict`."""
        return self.kind in _SUSPECT
