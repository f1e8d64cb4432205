"""What a change to the tables amounts to."""

from dataclasses import dataclass, field
from typing import Any, Literal, Self

from opsatlas.analysis.cases.tally import Status


@dataclass(frozen=True)
class Change:
    """One cell whose cases changed. The numbers count cases, and each `_when` says which."""

    op: str
    before: Status
    after: Status
    gained: int = 0
    lost: int = 0
    split: int = 0
    added: int = 0
    removed: int = 0
    failing: int = 0
    """Cases that compute a wrong result, and were not known to."""
    fixed: int = 0
    gained_when: str = ""
    lost_when: str = ""
    failing_when: str = ""
    fixed_when: str = ""
    retired: bool = False
    """The op has left the test suite."""

    @property
    def vanished(self) -> bool:
        """Whether the op is no longer probed."""
        return self.after == "unprobed"

    @property
    def changes_verdicts(self) -> bool:
        """Whether any case has another answer than before."""
        return any((self.gained, self.lost, self.split, self.failing, self.fixed))

    @property
    def is_loss(self) -> bool:
        """Whether something worked, and no longer does or is no longer shown to."""
        missed = self.vanished and self.before != "none" and not self.retired
        return bool(self.lost or self.failing or missed)


@dataclass(frozen=True)
class ColumnDiff:
    """What changed in one column."""

    name: str
    key: str
    backend: str
    table: Literal["kept", "new", "removed", "cut"]
    """What became of its table. It is cut if it was a whole run and now lacks its end."""
    excerpt: bool
    changes: list[Change]
    full: int
    partial: int
    """With `full`, how many ops have support afterwards."""

    @property
    def loses_table(self) -> bool:
        """Whether the table's fate is a loss in itself."""
        return self.table in {"removed", "cut"}

    def total(self, outcome: str) -> int:
        """The number of cases with an outcome such as "lost"."""
        return sum(getattr(change, outcome) for change in self.changes)


@dataclass(frozen=True)
class Diff:
    """Every column that was compared, changed or not."""

    columns: list[ColumnDiff] = field(default_factory=list)

    @property
    def changed(self) -> list[ColumnDiff]:
        """The columns in which anything changed."""
        return [column for column in self.columns if column.changes or column.table != "kept"]

    @classmethod
    def from_dict(cls, data: dict[str, Any]) -> Self:
        """The reverse of `dataclasses.asdict`."""
        return cls(
            [
                ColumnDiff(**column | {"changes": [Change(**each) for each in column["changes"]]})
                for column in data["columns"]
            ]
        )
