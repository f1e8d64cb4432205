"""What reading a table gives."""

from dataclasses import dataclass, field
from typing import NamedTuple

import polars as pl

from opsatlas.tables.findings import Finding

PROBE_COMMAND = "test-backend-ops support --output csv -b DEVICE > BACKEND.csv"


class RowGroup(NamedTuple):
    """The rows of a table that share a device, an op and a verdict."""

    backend: str
    reg_name: str
    """The backend as the table spells it; empty in test mode and in logs."""
    device: str
    op: str
    accepted: bool
    rows: int
    first_line: int
    last_line: int
    tested: bool = False
    """The cases were computed, as test mode does with those that it accepts."""
    failed: bool = False
    """The cases were accepted and computed a wrong result."""
    mode: str = "support"


@dataclass(frozen=True, eq=False)
class Table:
    """One file. Cases of the test suite and nodes of a model's graph are kept apart."""

    name: str
    location: str
    rows: pl.LazyFrame
    """The suite's rows: line, backend, device, op, params, accepted, tested and failed."""
    groups: list[RowGroup]
    """The suite's rows in summary, in the order of the file."""
    nodes: pl.DataFrame | None
    """The rows of a model's graph, with the same columns, if the file has any."""
    findings: list[Finding]
    excerpts: set[str]
    """The devices for which the text itself shows that rows are missing."""
    last_line: int
    device_notes: dict[str, str] = field(default_factory=dict)
    """The hardware behind each device, where the file names it."""

    @property
    def backends(self) -> set[str]:
        """The backends that have rows of the suite here."""
        return {group.backend for group in self.groups}
