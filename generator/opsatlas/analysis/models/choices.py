"""A model's outcome on one column for every choice of quantisation and cache type."""

from collections.abc import Hashable, Iterable, Iterator
from dataclasses import dataclass
from itertools import chain, product, starmap

from opsatlas.analysis.models.forecast import Forecast, Setting
from opsatlas.analysis.models.graphs import Model
from opsatlas.analysis.models.outcomes import Obstacle, Outcome
from opsatlas.catalog import quants


@dataclass(frozen=True)
class Choices:
    """Most quantisations share their outcome with others, and so do most cache types.

    So each is given the number of its class, and `outcomes` has one entry a pair of classes.
    """

    quants: dict[str | None, int]
    caches: dict[str | None, int]
    outcomes: list[list[Outcome]]

    def at(self, setting: Setting) -> Outcome:
        """The outcome for one choice."""
        return self.outcomes[self.quants[setting.quant]][self.caches[setting.cache]]

    def settings(self) -> Iterator[Setting]:
        """Every choice, by quantisation and then by cache type."""
        return starmap(Setting, product(self.quants, self.caches))

    def running(self) -> frozenset[tuple[int, int]]:
        """The pairs of classes in which the model runs whole."""
        return frozenset(
            (quant, cache)
            for quant, row in enumerate(self.outcomes)
            for cache, outcome in enumerate(row)
            if outcome.kind == "runs"
        )


def choices_of(forecast: Forecast, column: str) -> Choices:
    """Every choice. A user's own model also has None, for the types that its graph has."""
    as_exported: list[str | None] = [None] if forecast.model.own else []
    names, caches = [*as_exported, *quants.known()], [*as_exported, *quants.caches()]
    of_quants = [forecast.quant_state(column, name) for name in names]
    of_caches = [forecast.cache_state(column, name) for name in caches]
    if forecast.columns[column].accelerator:
        # What an accelerator refuses is not worth telling, so it makes no class of its own.
        of_quants = [_noteworthy(each) for each in of_quants]
        of_caches = [(_noteworthy(each), cache) for each, cache in of_caches]
    quant_classes, weights = _classes(of_quants)
    cache_classes, states = _classes(of_caches)
    # What keeps a model from starting does so whatever its weights are.
    alone = [forecast.outcome_of(column, (), state) for state in states]
    outcomes = [
        [
            first if first.kind == "fails" else forecast.outcome_of(column, each, state)
            for state, first in zip(states, alone, strict=True)
        ]
        for each in weights
    ]
    return Choices(
        dict(zip(names, quant_classes, strict=True)),
        dict(zip(caches, cache_classes, strict=True)),
        outcomes,
    )


def _noteworthy(obstacles: tuple[Obstacle, ...]) -> tuple[Obstacle, ...]:
    return tuple(each for each in obstacles if each.answer.failing or each.measured)


def _classes[State: Hashable](states: Iterable[State]) -> tuple[list[int], list[State]]:
    """A number for each state, equal for equal states; and the distinct states."""
    numbers: dict[State, int] = {}
    return [numbers.setdefault(state, len(numbers)) for state in states], list(numbers)


def nearest_running(model: Model, choices: Choices) -> dict[Setting, Setting]:
    """For each choice in which the model does not run whole, the nearest in which it does.

    Changing only the cache or only the quantisation comes first. The catalog lists both by size,
    so the nearest is the next in that list, and the larger of two that are equally near.
    """
    running = choices.running()
    if len(running) in {0, len(choices.outcomes) * len(choices.outcomes[0])}:
        return {}
    names, caches = list(choices.quants), list(choices.caches)
    # Only a class in which something runs can be advice.
    good_quants, good_caches = (set(side) for side in zip(*running, strict=True))
    offered = {n for n in names if n and choices.quants[n] in good_quants and _suits(model, n)}
    near_quants = _neighbours(choices.quants, offered)
    near_caches = _neighbours(
        choices.caches, {name for name in caches if name and choices.caches[name] in good_caches}
    )

    found = {}
    for quant, cache in product(names, caches):
        if (choices.quants[quant], choices.caches[cache]) in running:
            continue
        for other_quant, other_cache in chain(
            product([quant], near_caches[cache]),
            product(near_quants[quant], [cache]),
            product(near_quants[quant], near_caches[cache]),
        ):
            if (choices.quants[other_quant], choices.caches[other_cache]) in running:
                found[Setting(quant, cache)] = Setting(other_quant, other_cache)
                break
    return found


def _neighbours(classes: dict[str | None, int], offered: set[str]) -> dict[str | None, list[str]]:
    """For each name, the nearest offered member of each class, the nearest first."""
    places = [(place, name) for place, name in enumerate(classes) if name and name in offered]
    neighbours = {}
    for start, name in enumerate(classes):
        firsts: dict[int, str] = {}
        for _, _, other in sorted([(abs(place - start), place, other) for place, other in places]):
            firsts.setdefault(classes[other], other)
        neighbours[name] = list(firsts.values())
    return neighbours


def _suits(model: Model, quant: str) -> bool:
    """A quantisation for experts is no advice for a model that has none."""
    return not quants.known()[quant].experts or "MUL_MAT_ID" in model.ops
