"""Learning from the cases of two suites how one suite's keys became the other's.

Say an older table has the cases on the left, and a newer one those on the right:

    t=f16,n=1        type=f16,n=1,pad=0
    t=f32,n=1        type=f32,n=1,pad=0
    t=f32,n=8        type=f32,n=8,pad=0
                     type=f32,n=8,pad=4

The key `t` has gone, and `type` and `pad` have come. Reading `t` as `type` finds all three old
cases again, and reading it as `pad` finds none, so `t` was renamed. Then `pad=0` finds three old
cases and `pad=4` finds one, so the older suite used `pad=0`. A split is a rename whose new key has
a twin: the twin's best value is then "the same as the renamed key".

Verdicts play no part. If they did, a loss could be explained away as a change of spelling.
"""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import polars as pl

_FLAG_VALUES = {"0", "1"}


class Default(NamedTuple):
    """What a key was before it was printed: a `value`, or the same as the key `copy_of`."""

    value: str = ""
    copy_of: str = ""
    is_guess: bool = False
    """0 and 1 fit equally well. In every such tie that upstream has had, 0 was right."""


@dataclass
class Evidence:
    """The cases of two suites, as frames with a column for each key."""

    ours: pl.DataFrame
    theirs: pl.DataFrame

    def __post_init__(self) -> None:
        self.shared = [key for key in self.ours.columns if key in self.theirs.columns]
        self._our_ids = _identities(self.ours, self.shared)
        self._their_ids = _identities(self.theirs, self.shared)
        self.matches = len(set(self._our_ids) & set(self._their_ids))
        """How many cases both suites have, going by the keys that they share."""

    def renames(self) -> dict[str, str]:
        """For each of our keys that they have under another name, that name."""
        gone = [key for key in self.ours.columns if key not in self.shared]
        come = [key for key in self.theirs.columns if key not in self.shared]
        ranked = [(self._rename_rank(old, new), old, new) for old in gone for new in come]
        renames: dict[str, str] = {}
        # The sort is stable, so keys that fit equally well pair up in their order.
        for rank, old, new in sorted(ranked, key=lambda each: each[0], reverse=True):
            if rank[0] and old not in renames and new not in renames.values():
                renames[old] = new
        return renames

    def default(self, key: str, renamed: Sequence[str]) -> Default | None:
        """The value of their `key` under which most of our cases are among theirs."""
        ours = set(self._our_ids)
        values = self.theirs[key].to_list()
        found = {pair for pair in zip(self._their_ids, values, strict=True) if pair[0] in ours}
        counts = Counter(value for _, value in found)
        most = max(counts.values(), default=0)
        for twin in renamed:
            copies = found & set(zip(self._our_ids, self.ours[twin].to_list(), strict=True))
            copied_values = {value for _, value in copies}
            if len(copies) >= most and len(copied_values) > 1 and copied_values != _FLAG_VALUES:
                return Default(copy_of=twin)
        winners = {value for value, count in counts.items() if count == most}
        if winners == _FLAG_VALUES:
            return Default("0", is_guess=True)
        return Default(winners.pop()) if len(winners) == 1 else None

    def _rename_rank(self, old: str, new: str) -> tuple[int, bool, bool]:
        """How well `old` reads as `new`: the cases that it finds again, then two tiebreaks."""
        old_values, new_values = self.ours[old].to_list(), self.theirs[new].to_list()
        common = set(old_values) & set(new_values)
        named_alike = len(min(old, new, key=len)) > 1 and bool(
            set(old.lower().split("_")) & set(new.lower().split("_")) - {""}
        )
        in_place = _place(old, self.ours.columns, self.shared) == _place(
            new, self.theirs.columns, self.shared
        )
        # Most keys take the values 0 and 1, so those say little. A key must keep at least half
        # of its values, and a flag must also keep its place or a part of its name.
        keeps_values = 2 * len(common) >= min(len(set(old_values)), len(set(new_values)))
        is_flag = common <= _FLAG_VALUES
        varies_alike = len(common) > 1 or set(old_values) == set(new_values)
        if not keeps_values or (is_flag and not (named_alike or (in_place and varies_alike))):
            return 0, False, False
        if not self.matches:
            # The suite changed its shapes too, so only the values are left as evidence.
            return len(common), named_alike, in_place
        found = set(zip(self._our_ids, old_values, strict=True))
        found &= set(zip(self._their_ids, new_values, strict=True))
        return len(found), named_alike, in_place


def _identities(cases: pl.DataFrame, keys: list[str]) -> list[int]:
    """A number for each case, equal for two cases that agree on these keys."""
    return cases.select(keys).hash_rows().to_list() if keys else [0] * cases.height


def _place(key: str, keys: list[str], shared: list[str]) -> int:
    """How many of the shared keys stand before this one."""
    return sum(other in shared for other in keys[: keys.index(key)])
