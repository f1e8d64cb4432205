"""One model's outcomes on every column, for any quantisation and cache type."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from functools import cached_property
from typing import NamedTuple

from opsatlas.analysis.cases.columns import Column
from opsatlas.analysis.models import outcomes
from opsatlas.analysis.models.graphs import Measured, Model, Need
from opsatlas.analysis.models.inference import Inference
from opsatlas.analysis.models.judge import Doubts, Judge, Judged, Obstacles
from opsatlas.analysis.models.outcomes import Cache, Obstacle, Outcome, Part
from opsatlas.analysis.models.sizes import Verdict
from opsatlas.catalog import quants, types
from opsatlas.catalog.models import FLASH_ATTENTION

# No type's block is longer, so rows that agree modulo this get the same types.
_LONGEST_BLOCK = 256


class Setting(NamedTuple):
    """A quantisation and a cache type. None leaves the graph's own types."""

    quant: str | None = None
    cache: str | None = None


class Answer(NamedTuple):
    """A column's answer to one node in one type. `type` is empty where it is the graph's own."""

    need: Need
    type: str
    inference: Inference


class Forecast:
    """Weights, the cache and the rest of a graph are judged apart, and each only once."""

    def __init__(self, model: Model, judge: Judge, columns: Mapping[str, Column]) -> None:
        """`columns` are by the name that the judge knows them by."""
        self.model, self.columns, self._judge = model, columns, judge
        self._measured = _assign(model.measured, columns)
        self._weights: dict[tuple[str, str, int], list[Need]] = defaultdict(list)
        self._cache_needs: list[Need] = []
        self._other_needs: list[Need] = []
        for need in model.needs:
            if need.role in {"weight", "output"}:
                row_length = need.node.sources[0].ne[0] % _LONGEST_BLOCK
                self._weights[need.role, need.node.op, row_length].append(need)
            elif need.role in {"cache write", "cache read"}:
                self._cache_needs.append(need)
            elif need.role != "input":
                self._other_needs.append(need)
        self._by_weight_type: dict[tuple[object, ...], Obstacles] = {}
        self._by_quant: dict[str | None, Obstacles] = {}
        self._by_cache: dict[str | None, Obstacles] = {}

    def outcome(self, column: str, setting: Setting) -> Outcome:
        """What happens on one column."""
        return self.outcome_of(
            column, self.quant_state(column, setting.quant), self.cache_state(column, setting.cache)
        )

    def quant_state(self, column: str, quant: str | None) -> tuple[Obstacle, ...]:
        """All that an outcome takes from the quantisation. Many quantisations share one state."""
        if quant not in self._by_quant:
            parts = (self._weight_obstacles(*each) for each in self._weight_types(quant))
            self._by_quant[quant] = _merged(parts)
        return self._by_quant[quant].get(column, ())

    def cache_state(self, column: str, cache: str | None) -> tuple[tuple[Obstacle, ...], Cache]:
        """All that an outcome takes from the cache type."""
        if cache not in self._by_cache:
            self._by_cache[cache] = self._obstacles(self._cache_needs, cache)
        # llama.cpp wants flash attention for a quantized cache even if the model has no cache.
        block = types.block_size(cache or self.model.cache_type or "")
        fits = not self.model.cache_type or all(size % block == 0 for size in self.model.head_sizes)
        return self._by_cache[cache].get(column, ()), Cache(block > 1, fits)

    def outcome_of(
        self,
        name: str,
        weights: tuple[Obstacle, ...],
        cache_state: tuple[tuple[Obstacle, ...], Cache],
    ) -> Outcome:
        """The outcome on a column for two such states."""
        of_cache, cache = cache_state
        obstacles = weights + of_cache + self._fixed.get(name, ())
        column = self.columns[name]
        if column.accelerator:
            return outcomes.beside_the_cpu(obstacles, cache)
        outcome = self._judge.decide(obstacles, cache, self.model.without_substitute)
        is_measured = name in self._measured and all(each.answer.measured for each in obstacles)
        return outcomes.from_an_excerpt(outcome) if column.excerpt and not is_measured else outcome

    def is_measured(self, column: str, setting: Setting) -> bool:
        """Whether the graph's own rows answer for every node, so that nothing is inferred."""
        return column in self._measured and all(
            answer.inference.measured or answer.need.role == "input" or answer.need.only_without
            for answer in self.answers(column, setting)
        )

    def answers(self, column: str, setting: Setting) -> Iterator[Answer]:
        """The column's answer to every node of every graph, in each type that the node may have."""
        typed: dict[Need, list[str | None]] = defaultdict(list)
        for group, _, type_name in self._weight_types(setting.quant):
            for need in self._weights[group]:
                typed[need].append(type_name)
        typed |= {need: [setting.cache] for need in self._cache_needs}
        for need in self.model.needs:
            for type_name in dict.fromkeys(typed.get(need, [None])):
                answers = dict(self._answers(need, type_name))
                yield Answer(need, type_name or "", answers.get(column, Inference("yes")))

    def runs_whole(self, column: str, setting: Setting) -> bool:
        """Whether everything but the input layer runs on the column."""
        return self.outcome(column, setting).kind == "runs"

    @cached_property
    def _fixed(self) -> Obstacles:
        return self._obstacles(self._other_needs, None)

    def _weight_types(
        self, name: str | None
    ) -> Iterator[tuple[tuple[str, str, int], Part, str | None]]:
        """Each group of weights, with each type that it can have and its share of the work."""
        quant = quants.known()[name] if name else None
        for group in self._weights:
            role, op, row_length = group
            shares: list[tuple[Part, str]]
            if not quant:
                yield group, "output" if role == "output" else "most weights", None
                continue
            if role == "output":
                shares = [("output", quant.output)]
            else:
                main = quant.experts if op == "MUL_MAT_ID" and quant.experts else quant.mostly
                shares = [("most weights", main), *(("some weights", also) for also in quant.also)]
            for part, type_name in shares:
                yield group, part, quants.fitting(type_name, row_length)

    def _weight_obstacles(
        self, group: tuple[str, str, int], part: Part, type_name: str | None
    ) -> Obstacles:
        key = group, part, type_name
        if key not in self._by_weight_type:
            self._by_weight_type[key] = self._obstacles(self._weights[group], type_name, part)
        return self._by_weight_type[key]

    def _obstacles(
        self, needs: list[Need], type_name: str | None, part: Part = "other"
    ) -> Obstacles:
        judged = [
            Judged(
                need.node.op,
                "cache write" if need.role == "cache write" else part,
                type_name or _chosen_type(need),
                self._answers(need, type_name),
                need.only_with,
                need.only_without,
            )
            for need in needs
        ]
        return self._judge.obstacles(tuple(dict.fromkeys(judged)))

    def _answers(self, need: Need, type_name: str | None) -> Doubts:
        """Each doubt, and each measured answer."""
        own_type = _chosen_type(need)
        retyped = (own_type, type_name) if type_name and type_name != own_type else None
        doubts = self._judge.doubts(need.node, retyped)
        if not self._measured:
            return doubts
        answers = dict(doubts)
        for column, measured in self._measured.items():
            accepted = measured.accepted.get(need.node)
            if accepted is not None and not retyped:
                verdict: Verdict = "yes" if accepted else "no"
                failing = need.node in measured.failed
                answers[column] = Inference(verdict, failing=failing, measured=True)
            elif accepted is False and column not in dict(self._judge.doubts(need.node)):
                # The table does not explain this refusal, so another type may not escape it.
                answers.setdefault(column, Inference("unknown"))
        return tuple(answers.items())


def _chosen_type(need: Need) -> str:
    """The node's type that a quantisation or a cache type replaces; empty if it has none."""
    node = need.node
    if need.role == "cache write":
        return node.result.type
    if need.role == "other" or not node.sources:
        return ""
    return node.sources[1 if node.op == FLASH_ATTENTION and len(node.sources) > 1 else 0].type


def _merged(parts: Iterable[Obstacles]) -> Obstacles:
    merged: Obstacles = {}
    for part in parts:
        for column, obstacles in part.items():
            merged[column] = merged.get(column, ()) + obstacles
    return merged


def _assign(measured: list[Measured], columns: Mapping[str, Column]) -> dict[str, Measured]:
    """Give each device's measured rows to its column, or else to its backend's leading one."""
    assigned: dict[str, Measured] = {}
    for each in measured:
        own = [name for name, column in columns.items() if column.backend == each.backend]
        exact = [name for name in own if each.device in columns[name].by_device]
        if len(exact) == 1:
            assigned[exact[0]] = each
        elif leading := [name for name in own if columns[name].key == each.backend]:
            assigned.setdefault(leading[0], each)
    return assigned
