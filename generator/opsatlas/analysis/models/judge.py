"""Inference for whole nodes, on all columns at once. Models share most of what they ask."""

from collections.abc import Mapping, Sequence
from functools import cache
from typing import NamedTuple

from opsatlas.analysis.cases.index import OpIndex
from opsatlas.analysis.models.inference import Inference, Inferrer, Sizes, Traits, split
from opsatlas.analysis.models.outcomes import Obstacle, decide
from opsatlas.catalog import nodes
from opsatlas.catalog.tensors import Node

Doubts = list[tuple[str, Inference]]
"""The columns that do not simply accept a node, each with its answer."""

_UNKNOWN = Inference("unknown")


class _ByTraits(NamedTuple):
    doubts: Doubts
    undecided: list[str]
    """The columns whose answer depends on sizes."""


class Judge:
    """Says what each column would answer to a node."""

    def __init__(self, indexes: Mapping[str, OpIndex], columns: Sequence[str]) -> None:
        self.indexes, self.columns = indexes, columns
        self.obstacle = cache(Obstacle)
        """Makes an Obstacle, or returns the equal one that was made before."""
        self.decide = cache(decide)
        """`outcomes.decide`, which many models and choices ask the same of."""
        self._inferrers: dict[tuple[str, str], Inferrer] = {}
        self._described: dict[Node, tuple[Traits, Sizes] | None] = {}
        self._by_traits: dict[tuple[str, Traits], _ByTraits] = {}
        self._doubts: dict[tuple[Node, tuple[str, str] | None], Doubts] = {}

    def doubts(self, node: Node, retyped: tuple[str, str] | None = None) -> Doubts:
        """The answers to a node. `retyped` is one of its types, and the type to take its place."""
        if (found := self._doubts.get((node, retyped))) is None:
            found = self._doubts[node, retyped] = self._judge(node, retyped)
        return found

    def inferrer(self, op: str, column: str) -> Inferrer:
        """The inference for one cell."""
        if (op, column) not in self._inferrers:
            index = self.indexes[op]
            self._inferrers[op, column] = Inferrer(index, index.of(column))
        return self._inferrers[op, column]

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
        answers = ((c, self.inferrer(node.op, c).infer(traits, sizes)) for c in undecided)
        return doubts + [(column, answer) for column, answer in answers if _is_doubt(answer)]

    def _describe(self, node: Node) -> tuple[Traits, Sizes] | None:
        if node not in self._described:
            index, description = self.indexes.get(node.op), nodes.describe(node)
            self._described[node] = split(index, description) if index and description else None
        return self._described[node]

    def _settled(self, op: str, traits: Traits) -> _ByTraits:
        if (op, traits) not in self._by_traits:
            answers = {c: self.inferrer(op, c).whatever_the_sizes(traits) for c in self.columns}
            self._by_traits[op, traits] = _ByTraits(
                [
                    (column, answer)
                    for column, answer in answers.items()
                    if answer and _is_doubt(answer)
                ],
                [column for column, answer in answers.items() if not answer],
            )
        return self._by_traits[op, traits]


def _is_doubt(answer: Inference) -> bool:
    return answer.verdict != "yes" or answer.failing
