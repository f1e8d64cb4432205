"""Saying which cases changed, in a sentence that is true of the whole new table."""

from opsatlas.analysis.cases import bitsets
from opsatlas.analysis.cases.index import OpIndex, Verdicts
from opsatlas.analysis.changes.fates import Fates
from opsatlas.analysis.rules.explain import NO_SIMPLE_RULE, describe_cases


def gained(index: OpIndex, fates: Fates, old: Verdicts, new: Verdicts) -> str:
    """Which cases were gained. No refused case fits the sentence, not even a newly added one."""
    return which(index, fates.gained, new.no | new.conflict, old.yes & new.yes)


def lost(index: OpIndex, fates: Fates, old: Verdicts, new: Verdicts) -> str:
    """Which cases were lost. No accepted case fits the sentence."""
    sentence = which(index, fates.lost | fates.lost_with_suite, new.yes, old.no & new.no)
    if fates.lost_with_suite and not fates.lost:
        return f"{sentence} (the old cases are gone, and none that is left is accepted)"
    return sentence


def which(index: OpIndex, changed: int, contrary: int, already: int) -> str:
    """Describe the cases `changed` so that none of `contrary` fits.

    The cases `already` had the new answer before. The sentence is not false if it fits them too,
    but it should not hide that a change concerns only one type.
    """
    if not changed:
        return ""
    already &= ~changed
    if not contrary:
        sentence, _ = describe_cases(index, changed, already, others=0)
        return "every case that was left" if sentence == NO_SIMPLE_RULE else sentence
    sentence, also_fitting = describe_cases(index, changed, contrary, already)
    for key, sets in index.values.items():
        if index.meanings[key].kind == "type":
            of_other_types = also_fitting & bitsets.union(
                c for c in sets.values() if not c & changed
            )
            if 2 * of_other_types.bit_count() > (changed | also_fitting).bit_count():
                contrary |= of_other_types
                sentence, also_fitting = describe_cases(index, changed, contrary, already)
    return sentence
