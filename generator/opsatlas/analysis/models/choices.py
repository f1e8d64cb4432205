"""A model's outcome on one column for every choice of quantisation and cache type."""

from collections.abc import Hashable, Iterable
from dataclasses import dataclass

from opsatlas.analysis.models.forecast import Forecast, Setting
from opsatlas.analysis.models.outcomes import Obstacle, Outcome
from opsatlas.catalog import quants


class Numbering[Thing: Hashable](dict[Thing, int]):
    """Gives each thing that is looked up a number, which is its place among the keys."""

    def __missing__(self, thing: Thing) -> int:
        self[thing] = number = len(self)
        return number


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
    return tuple(each for each in obstacles if each.answer.failing or each.answer.measured)


def _classes[State: Hashable](states: Iterable[State]) -> tuple[list[int], list[State]]:
    """A number for each state, equal for equal states; and the distinct states."""
    numbers = Numbering[State]()
    return [numbers[state] for state in states], list(numbers)
