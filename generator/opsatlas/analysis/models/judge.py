"""Inference for whole nodes, on all columns at once. Models share most of what they ask."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache
from typing import NamedTuple

from opsatlas.analysis.cases.index import OpIndex
from opsatlas.analysis.models.inference import Inference, Inferrer, Traits, Undecided, split
from opsatlas.analysis.models.outcomes import Obstacle, Part, decide
from opsatlas.analysis.models.sizes import Sizes, Verdict
from opsatlas.catalog import nodes
from opsatlas.catalog.tensors import Node

Doubts = tuple[tuple[str, Inference], ...]
"""The columns that do not simply accept a node, each with its answer."""

Obstacles = dict[str, tuple[Obstacle, ...]]
"""By column. One that accepts everything is left out."""

_UNKNOWN = Inference("unknown")


class Judged(NamedTuple):
    """A node with the answers to it. The other fields are as in an Obstacle."""

    op: str
    part: Part
    type: str
    answers: Doubts
    only_with: frozenset[str]
    only_without: frozenset[str]


@dataclass
class _ByTraits:
    """What the columns answer to the nodes that have the same traits."""

    answers: dict[str, Inference | Undecided]
    _undecided: list[Undecided] = field(init=False)
    _by_verdicts: dict[tuple[Verdict, ...], Doubts] = field(default_factory=dict)

    def __post_init__(self) -> None:
        self._undecided = [each for each in self.answers.values() if isinstance(each, Undecided)]

    def doubts(self, sizes: Sizes) -> Doubts:
        verdicts = tuple([each.cases.decide(sizes) for each in self._undecided])
        if verdicts not in self._by_verdicts:
            answers = (
                (column, each.at(sizes) if isinstance(each, Undecided) else each)
                for column, each in self.answers.items()
            )
            self._by_verdicts[verdicts] = tuple([each for each in answers if each[1].is_doubt])
        return self._by_verdicts[verdicts]


class Judge:
    """Says what each column would answer to a node."""

    def __init__(self, indexes: Mapping[str, OpIndex], columns: Sequence[str]) -> None:
        self._indexes, self._columns = indexes, columns
        self._inferrers = {op: Inferrer(index) for op, index in indexes.items()}
        self.decide = cache(decide)
        """`outcomes.decide`, which many models and choices ask the same of."""
        self.doubts = cache(self._doubts)
        self.obstacles = cache(self._obstacles)
        self._obstacle = cache(Obstacle)
        self._described = cache(self._describe)
        self._by_traits = cache(self._infer)

    def _doubts(self, node: Node, retyped: tuple[str, str] | None = None) -> Doubts:
        """The answers to a node. `retyped` is one of its types, and the type to take its place."""
        if not (described := self._described(node)):
            return tuple((column, _UNKNOWN) for column in self._columns)
        traits, sizes = described
        return self._by_traits(node.op, traits, retyped).doubts(sizes)

    def _obstacles(self, judged: tuple[Judged, ...]) -> Obstacles:
        """What stands in the way of these nodes."""
        found: dict[str, dict[Obstacle, None]] = defaultdict(dict)
        for op, part, type_name, answers, *conditions in judged:
            for column, answer in answers:
                if answer.is_doubt:
                    found[column][self._obstacle(op, part, type_name, answer, *conditions)] = None
        return {column: tuple(each) for column, each in found.items()}

    def _describe(self, node: Node) -> tuple[Traits, Sizes] | None:
        index, description = self._indexes.get(node.op), nodes.describe(node)
        return split(index, description) if index and description else None

    def _infer(self, op: str, traits: Traits, retyped: tuple[str, str] | None) -> _ByTraits:
        if not retyped:
            return _ByTraits(self._inferrers[op].by_traits(traits, self._columns))
        old, new = retyped
        traits = tuple(
            (key, new if wanted == old and key.startswith("type") else wanted)
            for key, wanted in traits
        )
        return self._by_traits(op, traits, None)
