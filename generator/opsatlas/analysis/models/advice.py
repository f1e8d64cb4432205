"""The nearest choice of quantisation and cache type in which a model runs whole."""

from collections.abc import Iterator
from functools import cache
from itertools import product
from typing import NamedTuple

from opsatlas.analysis.models.choices import Choices
from opsatlas.analysis.models.forecast import Setting
from opsatlas.analysis.models.graphs import Model
from opsatlas.catalog import quants


class Running(NamedTuple):
    """Where a model runs whole on one column. It is the same for many models and columns."""

    quants: tuple[str | None, ...]
    caches: tuple[str | None, ...]
    with_caches: tuple[frozenset[str | None], ...]
    """For each quantisation, the cache types with which it runs."""
    has_experts: bool

    def settings(self) -> Iterator[Setting]:
        """Every choice, by quantisation and then by cache type."""
        return (Setting(*each) for each in product(self.quants, self.caches))

    def nearest(self, chosen: Setting) -> Setting | None:
        """Another choice that runs whole; None if this one does, or if none does.

        Changing only the cache or only the quantisation comes first.
        """
        quant, cache = chosen
        own = self.with_caches[self.quants.index(quant)]
        if cache in own:
            return None
        near_caches = [self.caches[place] for place in _by_distance(self.caches, cache)]
        if other := next((name for name in near_caches if name in own), None):
            return Setting(quant, other)
        others = [
            (self.quants[place], self.with_caches[place])
            for place in _by_distance(self.quants, quant)
            if self.with_caches[place] and self._suits(self.quants[place])
        ]
        options = (
            Setting(name, each)
            for wanted in ([cache], near_caches)
            for name, caches in others
            for each in wanted
            if each in caches
        )
        return next(options, None)

    def _suits(self, quant: str | None) -> bool:
        """A quantisation for experts is no advice for a model that has none."""
        return self.has_experts or not (quant and quants.known()[quant].experts)


def running(model: Model, choices: Choices) -> Running:
    """Reduce each outcome to whether the model runs whole."""
    by_class = [
        frozenset([name for name, number in choices.caches.items() if row[number].kind == "runs"])
        for row in choices.outcomes
    ]
    with_caches = tuple([by_class[number] for number in choices.quants.values()])
    has_experts = "MUL_MAT_ID" in model.ops
    return Running(tuple(choices.quants), tuple(choices.caches), with_caches, has_experts)


@cache
def _by_distance(names: tuple[str | None, ...], name: str | None) -> list[int]:
    """The names' places, nearest first. They are listed by size, so ties go to the larger."""
    start = names.index(name)
    return sorted((n for n, each in enumerate(names) if each), key=lambda n: abs(n - start))
