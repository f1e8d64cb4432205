"""What llama.cpp does with a model, given the nodes that a backend does not simply accept."""

from collections.abc import Iterable
from dataclasses import dataclass
from itertools import product
from typing import Literal, NamedTuple

from opsatlas.analysis.models.inference import Inference
from opsatlas.catalog.models import FLASH_ATTENTION, FUSED_OPS

Kind = Literal["runs", "falls-back", "fails", "unknown"]
Part = Literal["most weights", "some weights", "output", "cache write", "other"]
Failure = Literal["", "head size", "cache write", "flash attention"]


@dataclass(frozen=True, eq=False, slots=True)
class Obstacle:
    """Nodes of one op and type that a backend refuses, may refuse, or computes wrongly.

    Obstacles are compared by identity, which is quick. `Judge` makes each only once.
    """

    op: str
    part: Part
    type: str
    """The type of the weights or the cache, where the nodes have either."""
    answer: Inference
    only_with: frozenset[str] = frozenset()
    only_without: frozenset[str] = frozenset()


_UNKNOWN_SUBSTITUTE = {op: Obstacle(op, "other", "", Inference("unknown")) for op in FUSED_OPS}


class Cache(NamedTuple):
    """What about the chosen KV cache can keep a model from starting."""

    is_quantized: bool = False
    fits_heads: bool = True


class Outcome(NamedTuple):
    """What happens to one model on one backend."""

    kind: Kind
    on_cpu: tuple[Obstacle, ...] = ()
    disabled: tuple[Obstacle, ...] = ()
    """Refused fused ops, which llama.cpp switches off."""
    unknown: tuple[Obstacle, ...] = ()
    failing: tuple[Obstacle, ...] = ()
    """Accepted nodes that are like a case that computed a wrong result."""
    failure: Failure = ""
    fatal: tuple[Obstacle, ...] = ()
    """The refusals behind `failure`."""


def op_names(obstacles: Iterable[Obstacle]) -> list[str]:
    """The ops of these obstacles, each once and in order."""
    return sorted({obstacle.op for obstacle in obstacles})


def decide(
    obstacles: tuple[Obstacle, ...], cache: Cache, without_substitute: frozenset[str]
) -> Outcome:
    """The outcome on a backend that runs whole models.

    Where it is unknown whether a fused op is accepted, both graphs are tried, and only what holds
    for both is certain. For the ops `without_substitute`, the other graph is not at hand.
    """
    if not cache.fits_heads:
        return Outcome("fails", failure="head size")
    fused = [each for each in obstacles if each.op in FUSED_OPS and each.answer.verdict != "yes"]
    if not fused:
        return _with_graph([each for each in obstacles if not each.only_without], (), False)
    disabled = tuple(each for each in fused if each.answer.verdict == "no")
    doubtful = tuple(each for each in fused if each.op not in op_names(disabled))
    others = [each for each in obstacles if each not in fused]
    outcomes = []
    for switches in product((False, True), repeat=len(op_names(doubtful))):
        off = {op for op, is_off in zip(op_names(doubtful), switches, strict=True) if is_off}
        off.update(op_names(disabled))
        present = [e for e in others if not e.only_with & off and e.only_without <= off]
        present += [_UNKNOWN_SUBSTITUTE[op] for op in sorted(off & without_substitute)]
        outcomes.append(
            _with_graph(present, disabled, cache.is_quantized and FLASH_ATTENTION in off)
        )
    first = outcomes[0]
    if not doubtful or all(outcome.kind == "fails" for outcome in outcomes):
        return first
    certain = tuple(
        each
        for each in first.on_cpu
        if all(each in o.on_cpu or o.kind == "fails" for o in outcomes)
    )
    agree = all(outcome.kind == first.kind for outcome in outcomes) and (
        certain or not first.on_cpu
    )
    unknown = tuple(dict.fromkeys([*doubtful, *first.unknown]))
    return Outcome(first.kind if agree else "unknown", certain, disabled, unknown, first.failing)


def _with_graph(
    present: list[Obstacle], disabled: tuple[Obstacle, ...], needs_attention: bool
) -> Outcome:
    refused = tuple(each for each in present if each.answer.verdict == "no")
    unknown = tuple(each for each in present if each.answer.verdict == "unknown")
    if fatal := tuple(each for each in refused if each.part == "cache write"):
        return Outcome("fails", failure="cache write", fatal=fatal)
    if needs_attention:
        fatal = tuple(each for each in disabled if each.op == FLASH_ATTENTION)
        return Outcome("fails", failure="flash attention", fatal=fatal)
    kind: Kind = "falls-back" if refused else "unknown" if unknown else "runs"
    if any(each.part == "cache write" for each in unknown):
        kind = "unknown"
    failing = tuple(each for each in present if each.answer.failing)
    return Outcome(kind, refused, disabled, unknown, failing)


def beside_the_cpu(obstacles: tuple[Obstacle, ...], cache: Cache) -> Outcome:
    """The outcome on an accelerator. The CPU holds the cache and takes all that is refused."""
    if not cache.fits_heads:
        return Outcome("fails", failure="head size")
    present = [each for each in obstacles if not each.only_without]
    refused = tuple(each for each in present if each.answer.verdict == "no")
    unknown = tuple(each for each in present if each.answer.verdict == "unknown")
    return Outcome(
        "falls-back", refused, (), unknown, tuple(e for e in present if e.answer.failing)
    )


def from_an_excerpt(outcome: Outcome) -> Outcome:
    """A part of a table can show that a model runs, but not what else would happen to it."""
    if outcome.kind == "runs" or outcome.failure == "head size":
        return outcome
    return outcome._replace(
        kind="unknown", on_cpu=outcome.on_cpu + outcome.fatal, failure="", fatal=()
    )
