"""Inference for whole nodes, on all columns at once. Models share most of what they ask."""

from collections.abc import Mapping, Sequence
from functools import cache
from typing import NamedTuple

from opsatlas.analysis.cases.index import OpIndex
from opsatlas.analysis.models.inference import Inference, Inferrer, Traits, Undecided, split
from opsatlas.analysis.models.outcomes import Obstacle, decide
from opsatlas.analysis.models.sizes import Sizes
from opsatlas.catalog import nodes
from opsatlas.catalog.tensors import Node

Doubts = list[tuple[str, Inference]]
"""The columns that do not simply accept a node, each with its answer."""

_UNKNOWN = Inference("unknown")


class _ByTraits(NamedTuple):
    doubts: Doubts
    undecided: list[tuple[str, Undecided]]
    """The columns whose answer depends on sizes."""


class Judge:
    """Says what each column would answer to a node."""

    def __init__(self, indexes: Mapping[str, OpIndex], columns: Sequence[str]) -> None:
        self.indexes, self.columns = indexes, columns
        self.obstacle = cache(Obstacle)
        """Makes an Obstacle, or returns the equal one that was made before."""
        self.decide = cache(decide)
        """`outcomes.decide`, which many models and choices ask the same of."""
        self._inferrers = {op: Inferrer(index) for op, index in indexes.items()}
        self._described: dict[Node, tuple[Traits, Sizes] | None] = {}
        self._by_traits: dict[tuple[str, Traits], _ByTraits] = {}
        self._doubts: dict[tuple[Node, tuple[str, str] | None], Doubts] = {}

    def doubts(self, node: Node, retyped: tuple[str, str] | None = None) -> Doubts:
        """The answers to a node. `retyped` is one of its types, and the type to take its place."""
        if (found := self._doubts.get((node, retyped))) is None:
            found = self._doubts[node, retyped] = self._judge(node, retyped)
        return found

    def _judge(self, node: Node, retyped: tuple[str, str] | None) -> Doubts:
        if not (described := self._describe(node)):
            return [(column, _UNKNOWN) for column in self.columns]
        traits, sizes = described
        if retyped:
            old, new = retyped
            traits = tuple(
                [
                    (key, new if wanted == old and key.startswith("type") else wanted)
                    for key, wanted in traits
                ]
            )
        doubts, undecided = self._settled(node.op, traits)
        answers = [(column, each.at(sizes)) for column, each in undecided]
        return doubts + [(column, answer) for column, answer in answers if _is_doubt(answer)]

    def _describe(self, node: Node) -> tuple[Traits, Sizes] | None:
        if node not in self._described:
            index, description = self.indexes.get(node.op), nodes.describe(node)
            self._described[node] = split(index, description) if index and description else None
        return self._described[node]

    def _settled(self, op: str, traits: Traits) -> _ByTraits:
        if not (found := self._by_traits.get((op, traits))):
            found = self._by_traits[op, traits] = _ByTraits([], [])
            for column, answer in self._inferrers[op].by_traits(traits, self.columns).items():
                if isinstance(answer, Undecided):
                    found.undecided.append((column, answer))
                elif _is_doubt(answer):
                    found.doubts.append((column, answer))
        return found


def _is_doubt(answer: Inference) -> bool:
    return answer.verdict != "yes" or answer.failing
