"""A model's outcome in words, the same on its page and in a terminal."""

from collections.abc import Iterable
from typing import Literal, NamedTuple

from opsatlas.analysis.cases.columns import Column
from opsatlas.analysis.models.forecast import Setting
from opsatlas.analysis.models.inference import Traits
from opsatlas.analysis.models.outcomes import Obstacle, Outcome, Part, op_names
from opsatlas.catalog import params
from opsatlas.catalog.models import FLASH_ATTENTION
from opsatlas.catalog.nodes import AnyOf, OtherThan
from opsatlas.render import phrases

Grade = Literal["runs", "some", "most", "fails", "unknown", "beside"]
"""An outcome by how much it hurts. A fallback is "some" or "most" of the work, and an accelerator
works "beside" the CPU."""

_WEIGHTS: dict[Part, str] = {
    "most weights": "{} weights",
    "some weights": "the {} weights that some layers have",
    "output": "the output layer's {} weights",
    "cache write": "writing {} into the cache",
    "other": "a cache of {}",
}


class Answer(NamedTuple):
    """An outcome's grade, a word or two for a heatmap's cell, and one sentence."""

    grade: Grade
    label: str
    sentence: str
    is_failing: bool = False
    """Whether it needs cases that computed a wrong result."""


def answer(outcome: Outcome, column: Column) -> Answer:
    """Say what happens."""
    if outcome.kind == "fails":
        return Answer("fails", "fails", f"Fails to start: {_failure(outcome)}.")
    grade, label, sentence, _ = _by_kind(outcome, column)
    if off := op_names(outcome.disabled):
        sentence += f", with {fused_names(off)} switched off"
        label = "no flash" if label == "runs" and FLASH_ATTENTION in off else label
    if outcome.kind == "falls-back" and outcome.unknown and not column.accelerator:
        sentence += f"; {phrases.listed(op_names(outcome.unknown), 4)} may fall back too"
    if outcome.failing:
        label = f"{phrases.FAILURE_GLYPH} {label}"
        sentence += f". It needs {phrases.listed(op_names(outcome.failing))} cases like those"
        sentence += " that computed wrong results"
    return Answer(grade, label, f"{sentence}.", bool(outcome.failing))


def _by_kind(outcome: Outcome, column: Column) -> Answer:
    if column.accelerator:
        sentence = "Runs on the CPU by design: an accelerator takes only some matrix products"
        return Answer("beside", "with CPU", sentence)
    if outcome.kind == "runs":
        return Answer("runs", "runs", "Runs whole")
    if outcome.kind == "unknown":
        if column.excerpt:
            return Answer("unknown", "?", "Unknown: there is only a part of its table")
        unsettled = phrases.listed(op_names(outcome.unknown), 4)
        return Answer("unknown", "?", f"Unknown: its table does not settle {unsettled}")
    by_part = {part: [each for each in outcome.on_cpu if each.part == part] for part in _WEIGHTS}
    others = op_names(by_part["other"])
    pieces = [f"{phrases.listed(others)} in each layer that has {'them' if others[1:] else 'it'}"]
    pieces = pieces if others else []
    if most := by_part["most weights"]:
        pieces.insert(0, f"most of the work ({phrases.listed(op_names(most))} on {_types(most)})")
        return Answer(
            "most", "mostly CPU", f"Falls back to the CPU for {', and for '.join(pieces)}"
        )
    if some := by_part["some weights"]:
        pieces.append(f"the layers that have {_types(some)}")
    if by_part["output"]:
        pieces.append("its output layer" if pieces else "its output layer only")
    label = phrases.count(len(op_names(outcome.on_cpu)), "op") if others or some else "1 layer"
    return Answer("some", label, f"Falls back to the CPU for {', and for '.join(pieces)}")


def _failure(outcome: Outcome) -> str:
    if outcome.failure == "head size":
        return "its head size is no multiple of this cache type's block, on any backend"
    if outcome.failure == "cache write":
        return f"the backend cannot write {outcome.fatal[0].type} into the cache (SET_ROWS)"
    return "a quantized cache needs flash attention (FLASH_ATTN_EXT), which is refused"


def _types(obstacles: Iterable[Obstacle]) -> str:
    return f"{phrases.listed(list(dict.fromkeys(each.type for each in obstacles)))} weights"


def fused_names(ops: list[str]) -> str:
    """Fused ops as people call them."""
    return phrases.listed(["flash attention" if op == FLASH_ATTENTION else op for op in ops])


def reasons(outcome: Outcome, column: Column) -> list[Obstacle]:
    """The obstacles worth telling, one an op and type. An accelerator's refusals are not."""
    if column.accelerator or (column.excerpt and outcome.kind == "unknown"):
        obstacles = [*outcome.failing, *(each for each in outcome.on_cpu if each.answer.measured)]
    else:
        obstacles = [*outcome.fatal, *outcome.on_cpu, *outcome.disabled]
        obstacles += [*outcome.failing, *outcome.unknown]
    firsts: dict[tuple[str, str, str], Obstacle] = {}
    for each in obstacles:
        firsts.setdefault((each.op, each.type, each.answer.verdict), each)
    return list(firsts.values())


def why(obstacle: Obstacle) -> str:
    """A sentence that goes on from the name of the obstacle's op."""
    found, subject = obstacle.answer, ""
    if obstacle.type:
        subject = f"for {_WEIGHTS[obstacle.part].format(f'`{obstacle.type}`')} "
    if obstacle.answer.measured:
        what = "computed a wrong result" if found.failing else "was refused"
        return f"{subject}{what} when measured."
    cases = "probed cases"
    if found.where:
        cases += f" with {_traits(obstacle.op, found.where)}"
    if found.failing:
        return f"{subject}may compute wrong results: some {cases} do."
    if found.verdict == "no" and not found.where:
        return f"{subject}is refused, as is every probed case like it."
    if found.verdict == "no":
        refused = "refused at these sizes" if found.by_size else "refused"
        return f"{subject}is {refused}, going by the {cases}."
    if found.unprobed:
        return f"{subject}is unknown: no such case has {_traits(obstacle.op, found.unprobed)}."
    if found.where:
        return f"{subject}is unknown: the {cases} do not settle this model's sizes."
    return f"{subject}is unknown: no probed case settles it."


def _traits(op: str, traits: Traits) -> str:
    """The last few traits, since the last is the one that decides."""
    said = []
    for key, wanted in traits[-3:]:
        meaning = params.get(op, key, ())
        if isinstance(wanted, OtherThan):
            said.append(meaning.value_names.get("other") or f"`{key}` other than `{wanted.value}`")
        elif isinstance(wanted, AnyOf):
            said.append(meaning.name_of(wanted.values[0]) or f"no `{key}`")
        else:
            said.append(meaning.name_of(wanted) or f"{meaning.label or key} `{wanted}`")
    return phrases.listed(said)


def advice(chosen: Setting, nearest: Setting) -> str:
    """For example "It would run whole in Q4_0 with an f16 cache."."""
    quant = f" in {nearest.quant}" if nearest.quant != chosen.quant else ""
    article = "an" if (nearest.cache or "").startswith(("f", "i")) else "a"
    cache = f" with {article} {nearest.cache} cache" if nearest.cache != chosen.cache else ""
    return f"It would run whole{quant}{cache}."
