"""Backends against each other, only ever on cases that both probed."""

from collections import Counter

from opsatlas.analysis.atlas import Atlas
from opsatlas.analysis.cases.index import OpIndex


def ops_ahead(atlas: Atlas) -> Counter[tuple[str, str]]:
    """For each pair of backends: in how many ops the first takes a case that the other refuses."""
    ahead: Counter[tuple[str, str]] = Counter()
    for index in atlas.indexes.values():
        accepting = [(name, v.yes) for name, v in index.verdicts.items() if v.yes]
        refusing = [(name, v.no) for name, v in index.verdicts.items() if v.no]
        ahead.update((a, b) for a, yes in accepting for b, no in refusing if yes & no)
    return ahead


def verdict_patterns(index: OpIndex, backends: list[str]) -> dict[str, int]:
    """How many cases have each combination of verdicts: a letter a backend, `-` for unprobed."""
    patterns = {"": index.everything}
    for backend in backends:
        verdicts = index.of(backend)
        letters = {
            "y": verdicts.yes,
            "n": verdicts.no,
            "c": verdicts.conflict,
            "-": ~verdicts.probed,
        }
        patterns = {
            pattern + letter: kept
            for pattern, cases in patterns.items()
            for letter, having in letters.items()
            if (kept := cases & having)
        }
    return {pattern: cases.bit_count() for pattern, cases in patterns.items()}
