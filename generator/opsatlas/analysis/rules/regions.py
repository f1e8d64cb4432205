"""Finding large sets of wanted cases that a short rule could cover.

A *region* is the cases that meet some conditions. Starting from all cases, the most promising
regions are narrowed by one condition at a time, and each is *closed* by a last condition that shuts
out its remaining unwanted cases. Only the sets are kept; `search.py` finds the best rule for each.
"""

import heapq
import math
from collections.abc import Iterator
from operator import itemgetter
from typing import NamedTuple

from opsatlas.analysis.rules.conditions import CHEAPEST, RULE_COST, Vocabulary

# How many regions are kept after the first condition, the second, and so on.
_BEAM = (5, 3, 2, 1)
# How many of those are narrowed further.
_NARROWED = 2
# How many sets are returned.
_KEPT = 3

_Split = tuple[int, float]
"""The cases that meet a condition, and its cost."""


class _Region(NamedTuple):
    """Its wanted cases are `good`, and its unwanted ones `bad`."""

    good: int
    bad: int
    price: float
    """The cost of the conditions so far."""
    splits: list[_Split] | None
    """The conditions that may still narrow it. None stands for all."""


class _Ranking:
    """The sets found so far that cover most cases for their price."""

    def __init__(self, budget: float) -> None:
        self.scores: dict[int, float] = {}
        self._bar, self._budget = 0.0, budget

    def has_room_for(self, cases: int, price: float) -> bool:
        """Whether these cases would be among the best at this price. If not, no part would be."""
        return price <= self._budget and cases.bit_count() / (price + RULE_COST) > self._bar

    def offer(self, cases: int, price: float) -> None:
        """Keep these cases if they are among the best."""
        score = cases.bit_count() / (price + RULE_COST)
        if score > max(self._bar, self.scores.get(cases, 0)):
            ranked = heapq.nlargest(_KEPT, (self.scores | {cases: score}).items(), itemgetter(1))
            self.scores = dict(ranked)
            self._bar = ranked[-1][1] if len(ranked) == _KEPT else 0


def promising_sets(words: Vocabulary, wanted: int, unwanted: int, budget: float) -> list[int]:
    """A few parts of `wanted` that a short rule can tell from `unwanted`, the best first.

    A rule whose conditions cost more than `budget` is of no use.
    """
    ranking = _Ranking(budget)
    frontier = [_Region(wanted, unwanted, 0, splits=None)]
    _close(frontier[0], words, ranking)
    for width in _BEAM:
        parents = frontier[:_NARROWED]
        # It takes one condition to narrow a region, and another to close it.
        if not any(ranking.has_room_for(p.good, p.price + 2 * CHEAPEST) for p in parents):
            break
        frontier = _best_narrowings(parents, words, width)
        for region in frontier:
            _close(region, words, ranking)
    return list(ranking.scores)


def _best_narrowings(parents: list[_Region], words: Vocabulary, width: int) -> list[_Region]:
    """The regions that one more condition improves most, for its cost."""
    candidates = [each for parent in parents for each in _narrowings(parent, words)]
    regions: dict[int, _Region] = {}
    for _, (cases, cost), parent in sorted(candidates, key=itemgetter(0), reverse=True):
        good, bad = parent.good & cases, parent.bad & cases
        regions.setdefault(good | bad, _Region(good, bad, parent.price + cost, parent.splits))
        if len(regions) == width:
            break
    return list(regions.values())


def _narrowings(region: _Region, words: Vocabulary) -> Iterator[tuple[float, _Split, _Region]]:
    """Each condition that makes a region purer, with the information it gains for its cost."""
    good, bad, price, splits = region
    all_good, all_bad = good.bit_count(), bad.bit_count()
    purity = all_good / (all_good + all_bad)
    # A condition that does not divide this region divides no part of it either.
    dividing: list[_Split] = []
    parent = region._replace(splits=dividing)
    for split in words.splits if splits is None else splits:
        cases, cost = split
        kept = (good & cases).bit_count()
        admitted = kept and (bad & cases).bit_count()
        if 0 < admitted < all_bad:
            dividing.append(split)
            if (ratio := kept / (kept + admitted) / purity) > 1:
                yield kept * math.log(ratio) / (price + cost), split, parent


def _close(region: _Region, words: Vocabulary, ranking: _Ranking) -> None:
    """Offer the parts of a region that one more condition frees of unwanted cases."""
    good, bad, price, _ = region
    if not ranking.has_room_for(good, price + CHEAPEST):
        return
    for pair in words.pairs:
        if not bad & pair.cases:
            ranking.offer(good & pair.cases, price + pair.cost)
    for feature in words.features:
        clean = {v: kept for v, c in feature.sets.items() if not c & bad and (kept := c & good)}
        # No case has two values of one key, so the sum of the sets is their union.
        if not (clean and ranking.has_room_for(sum(clean.values()), price + CHEAPEST)):
            continue
        if listed := feature.among(tuple(clean)):
            ranking.offer(good & listed.cases, price + listed.cost)
        if tainted := [n for n, value in enumerate(feature.scale) if feature.sets[value] & bad]:
            below = feature.up_to[tainted[0] - 1] if tainted[0] else 0
            above = feature.up_to[-1] ^ feature.up_to[tainted[-1]]
            ranking.offer(good & below, price + feature.bound_cost)
            ranking.offer(good & above, price + feature.bound_cost)
