"""Findings: things worth a look that do not stop a build."""

from dataclasses import dataclass
from typing import Literal

FindingKind = Literal[
    "skipped",
    "disagreement",
    "cut off",
    "future date",
    "unreadable",
    "spread",
    "devices",
    "conflict",
    "repeats",
    "unknown",
    "unused note",
    "old version",
    "stale",
    "age",
]
_SUSPECT = {"skipped", "disagreement", "unreadable", "spread", "cut off", "future date"}


@dataclass(frozen=True)
class Finding:
    """One oddity, at a line of a file. A finding about a whole source has no file."""

    kind: FindingKind
    file: str
    line: int | None
    message: str
    quote: str = ""
    """Free text from the file. It stays out of PR comments, where strangers could abuse it."""

    @property
    def text(self) -> str:
        """The message with its quote."""
        return f"{self.message.removesuffix('.')}: {self.quote}" if self.quote else self.message

    @property
    def suspect(self) -> bool:
        """Whether it casts doubt on a table. That makes it a warning, which fails `--strict`."""
        return self.kind in _SUSPECT
