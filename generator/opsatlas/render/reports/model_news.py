"""Sentences for the models whose outcome a change to the tables changes."""

from collections import defaultdict
from typing import NamedTuple

from opsatlas.analysis.models.changes import ModelChange, Standing, common_settings
from opsatlas.catalog.models import ModelFacts
from opsatlas.render import phrases
from opsatlas.render.model_answers import fused_names

_MOST_MODELS = 6
# Bad news comes first, and news that only moves between two shades of fallback comes last.
_WORSE, _WHOLE, _BETTER, _UNCERTAIN = range(4)


class News(NamedTuple):
    """Models that changed alike. Read in order, the fields make a sentence."""

    models: list[ModelFacts]
    more: int
    """How many more models changed in the same way."""
    verb: str
    column: str
    detail: str


def model_news(changes: list[ModelChange]) -> list[News]:
    """For example "gpt-oss 20B" "now runs whole on" "WebGPU" " in Q8_0 and F16"."""
    quants: dict[tuple[ModelFacts, str, tuple[int, str, str]], list[str]] = defaultdict(list)
    for change in changes:
        quants[change.model, change.column, _words(change.before, change.after)] += change.quants
    grouped = defaultdict(list)
    for (model, column, (rank, verb, detail)), names in quants.items():
        some = f" in {phrases.listed(names)}" if len(names) < len(common_settings(model)) else ""
        grouped[rank, column, verb, some + detail].append(model)
    return [
        News(
            models[:_MOST_MODELS], len(models[_MOST_MODELS:]), _agree(verb, models), column, detail
        )
        for (_, column, verb, detail), models in sorted(grouped.items())
    ]


def _agree(verb: str, models: list[ModelFacts]) -> str:
    """A verb is written as "run(s)", and loses its ending after several models."""
    return verb.replace("(s)", "s" if len(models) == 1 else "")


def _words(before: Standing, after: Standing) -> tuple[int, str, str]:
    came = [op for op in after.on_cpu if op not in before.on_cpu]
    went = [op for op in before.on_cpu if op not in after.on_cpu]
    if after.kind == "fails":
        return _WORSE, "now fail(s) to start on", ""
    if after.kind == "unknown":
        return _UNCERTAIN, "can no longer be predicted on", ""
    if after.kind == "runs" and before.kind != "runs":
        return _WHOLE, "now run(s) whole on", ""
    if before.kind == "unknown":
        return _UNCERTAIN, "now show(s) a fallback on", f", for {phrases.listed(after.on_cpu)}"
    if came:
        rank = _BETTER if before.kind == "fails" else _WORSE
        return rank, "now fall(s) back to the CPU on", f", for {phrases.listed(came)}"
    if went:
        return _BETTER, "now fall(s) back less on", f", no longer for {phrases.listed(went)}"
    if lost := [op for op in after.disabled if op not in before.disabled]:
        return _WORSE, f"lose(s) {fused_names(lost)} on", ""
    kept = [op for op in before.disabled if op not in after.disabled]
    return _BETTER, f"now keep(s) {fused_names(kept)} on", ""
