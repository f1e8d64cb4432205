"""What reading a table gives."""

from dataclasses import dataclass
from typing import Literal, NamedTuple

import polars as pl

FindingKind = Literal[
    "skipped",
    "disagreement",
    "spread",
    "cut off",
    "conflict",
    "repeats",
    "unknown",
    "unused note",
    "old version",
]
_SUSPECT: set[FindingKind] = {"skipped", "disagreement", "spread", "cut off"}

PROBE_COMMAND = "test-backend-ops support --output csv -b DEVICE > BACKEND.csv"


@dataclass(frozen=True)
class Finding:
    """Something worth a look that does not stop a build."""

    kind: FindingKind
    file: str
    line: int | None
    message: str

    @property
    def suspect(self) -> bool:
        """Whether it casts doubt on the table itself, and so fails `check --strict`."""
        return self.kind in _SUSPECT


class Probe(NamedTuple):
    """The rows of a table that share a device, an op and a verdict."""

    backend: str
    reg_name: str
    device: str
    op: str
    accepted: bool
    rows: int
    first_line: int


@dataclass(frozen=True, eq=False)
class Table:
    name: str
    location: str
    rows: pl.LazyFrame
    """Columns: line, backend, op, params, accepted."""
    probes: list[Probe]
    findings: list[Finding]
    excerpt: bool
    """The text says that rows were left out."""
    last_line: int

    @property
    def backends(self) -> set[str]:
        return {probe.backend for probe in self.probes}
