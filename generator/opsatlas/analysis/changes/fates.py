"""What happened to each case of one op between two runs."""

from collections import defaultdict
from dataclasses import dataclass

from opsatlas.analysis.cases import bitsets
from opsatlas.analysis.cases.index import OpIndex, Verdicts


@dataclass
class Fates:
    """Sets of cases. Those in none of the sets kept their verdict."""

    gained: int
    lost: int
    split: int
    added: int
    removed: int
    failing: int
    fixed: int
    lost_with_suite: int = 0
    """Accepted cases that left the suite, while every case now of their types is refused."""


def find_fates(
    index: OpIndex, old: Verdicts, new: Verdicts, fewer_rows: int, unsettled: set[str]
) -> Fates:
    """Compare the verdicts.

    `fewer_rows` are the cases with fewer accepting rows than before. `unsettled` are the keys that
    one side lacks, and for which alignment found no value.
    """
    # A refused row beside an accepted one is usually another test that is spelled alike. It is a
    # loss only if it took the place of an accepted row.
    contradicted = old.yes & new.conflict
    fates = Fates(
        gained=(old.no | old.conflict) & new.yes,
        lost=((old.yes | old.conflict) & new.no) | (contradicted & fewer_rows),
        split=(contradicted & ~fewer_rows) | (old.no & new.conflict),
        added=new.probed & ~old.probed,
        removed=old.probed & ~new.probed,
        failing=new.failed & ~old.failed,
        fixed=old.failed & new.passed,
    )
    if unsettled and fates.added and fates.removed:
        plain = index.everything
        for key in unsettled:
            plain &= index.values[key].get("0", 0) | index.values[key].get(None, 0)
        for variants in _variants(index, fates.added | fates.removed, unsettled):
            _compare_variants(fates, old.within(variants), new.within(variants), plain)
    if new.probed:
        fates.lost_with_suite = _of_refused_types(index, fates.removed & old.yes, new)
        fates.removed &= ~fates.lost_with_suite
    return fates


def _variants(index: OpIndex, cases: int, unsettled: set[str]) -> list[int]:
    """The cases in groups that differ only in the unsettled keys."""
    values: dict[int, list[str | None]] = defaultdict(list)
    for key, sets in index.values.items():
        if key not in unsettled:
            for value, having in sets.items():
                for position in bitsets.positions(having & cases):
                    values[position].append(value)
    groups: dict[tuple[str | None, ...], int] = defaultdict(int)
    for position in bitsets.positions(cases):
        groups[tuple(values[position])] |= 1 << position
    return list(groups.values())


def _compare_variants(fates: Fates, old: Verdicts, new: Verdicts, plain: int) -> None:
    """Judge a group of old cases by their new variants. In `plain`, the unsettled keys are 0."""
    if not (old.probed and new.probed):
        return
    before, after = old.tally(), new.tally()
    if before.status == after.status == "partial":
        # This says nothing about any one case, unless the mix is the same.
        shares = [(2 * tally.yes + tally.conflict) / tally.probed for tally in (before, after)]
        if shares[0] != shares[1]:
            return
    elif after.status == "full":
        fates.gained |= old.no | old.conflict
    elif after.status == "none":
        # If the plain variant was refused already, the suite only dropped the others.
        fates.lost |= 0 if old.no & plain else old.yes | old.conflict
    elif old.yes and new.no & plain:
        fates.lost |= old.yes
    else:
        fates.split |= old.probed
    fates.removed &= ~old.probed
    fates.added &= ~new.probed


def _of_refused_types(index: OpIndex, gone: int, new: Verdicts) -> int:
    """Those of the cases `gone` whose op, or whose types, the new run probes and always refuses.

    Types that the new run does not probe at all have left the suite, which is no loss.
    """
    accepted = new.yes | new.conflict
    if not accepted:
        return gone
    groups = [index.everything] if gone else []
    for key, sets in index.values.items():
        lacking = sets.get(None, 0)
        on_both_sides = gone & ~lacking and new.probed & ~lacking
        if index.meanings[key].kind == "type" and on_both_sides:
            groups = [
                both
                for group in groups
                for cases in sets.values()
                if (both := group & cases) & gone
            ]
    return gone & bitsets.union(g for g in groups if g & new.no and not g & accepted)
