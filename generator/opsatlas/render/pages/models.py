"""Model by backend, and one page a model.

Each page is written for the usual choice of types. Its data has every other choice, as classes of
quantisations and of cache types with an answer for each pair, from which a script selects.
"""

from collections.abc import Callable, Hashable, Iterator
from typing import Any, NamedTuple

from opsatlas.analysis.backends import Backend
from opsatlas.analysis.models.choices import Choices, choices_of, nearest_running
from opsatlas.analysis.models.forecast import Setting
from opsatlas.analysis.models.graphs import Model
from opsatlas.analysis.models.outlook import usual_setting
from opsatlas.catalog import quants
from opsatlas.render import model_answers
from opsatlas.render.addresses import slugs
from opsatlas.render.files.api import dumps
from opsatlas.render.heatmap import Cell, Group, Look, Row
from opsatlas.render.model_verdicts import Reason, Verdict, Verdicts
from opsatlas.render.page import DATA_FOLDER, Context, Page


class Standing(NamedTuple):
    """One backend's row on a model's page. `backend` is None where it has no table."""

    name: str
    anchor: str
    backend: Backend | None
    verdict: Verdict
    advice: str
    is_measured: bool


class _Answers(NamedTuple):
    """One model on one column: its choices, and the words for each of their outcomes."""

    choices: Choices
    verdicts: list[list[Verdict]]

    def at(self, quant: str | None, cache: str | None) -> Verdict:
        return self.verdicts[self.choices.quants[quant]][self.choices.caches[cache]]

    def selectable(self, number: Callable[[Verdict], int]) -> dict[str, Any]:
        """As assets/model-choices.js reads them."""
        return {
            "quants": [*self.choices.quants.values()],
            "caches": [*self.choices.caches.values()],
            "answers": [[*map(number, row)] for row in self.verdicts],
        }


class _Numbering[Thing: Hashable]:
    """Gives each distinct thing a number, so that the data need hold it only once."""

    def __init__(self) -> None:
        self.numbers: dict[Thing, int] = {}

    def __call__(self, thing: Thing) -> int:
        return self.numbers.setdefault(thing, len(self.numbers))


def pages(context: Context) -> Iterator[Page]:
    """The heatmap of all models, and each model's page."""
    forecasts = context.outlook.forecasts.values()
    columns = {name: column for each in forecasts for name, column in each.columns.items()}
    words = {name: Verdicts(context, column) for name, column in columns.items()}
    answers: dict[Model, dict[str, _Answers]] = {each.model: {} for each in forecasts}
    for forecast in forecasts:
        for name in forecast.columns:
            choices = choices_of(forecast, name)
            verdicts = [[*map(words[name].of, row)] for row in choices.outcomes]
            answers[forecast.model][name] = _Answers(choices, verdicts)
    yield _index(context, answers)
    for model, own in answers.items():
        yield _page(context, model, own)


def _index(context: Context, answers: dict[Model, dict[str, _Answers]]) -> Page:
    links, number = context.links("models"), _Numbering[Look]()
    own, shipped, data = [], [], {}
    for model, by_column in answers.items():
        facts, usual = model.facts, usual_setting(model)
        cells = [
            Cell(
                by_column[name].at(*usual).look,
                links.model(facts.id, name),
                f"{facts.title} on {name}",
            )
            for name in context.backends
        ]
        note = "unconfirmed" if facts.unconfirmed else ""
        row = Row(facts.title, cells, links.model(facts.id), note, {"data-model": facts.id})
        if model.own:
            own.append(row)
            continue
        shipped.append(row)
        data[facts.id] = [
            by_column[name].selectable(lambda verdict: number(verdict.look))
            for name in context.backends
        ]
    groups = [Group("", shipped)]
    if own:
        groups = [Group("Your models", own, "as exported"), Group("Published models", shipped)]
    variables = {"groups": groups, "selectors": _selectors(as_exported=False)}
    files = {f"{DATA_FOLDER}/models.json": dumps({"looks": [*number.numbers], "models": data})}
    description = "Which models run whole on each ggml backend, by quantisation and KV cache."
    return Page("models", "models", "Will my model run?", description, variables, files)


def _selectors(*, as_exported: bool) -> dict[str, tuple[list[str], str]]:
    """By the name in the address, each selector's values and its default. Empty is as exported."""
    quant, cache = ("", "") if as_exported else quants.defaults()
    first = [""] if as_exported else []
    return {
        "quant": ([*first, *quants.known()], quant),
        "cache": ([*first, *quants.caches()], cache),
    }


def _page(context: Context, model: Model, answers: dict[str, _Answers]) -> Page:
    facts, usual = model.facts, usual_setting(model)
    forecast = context.outlook.forecasts[facts.id]
    backends = {backend.name: backend for backend in context.atlas.backends}
    others = slugs(answers.keys() - backends.keys(), context.names.anchors.values())
    anchors = context.names.anchors | {name: slug.lower() for name, slug in others.items()}
    nearest = {name: nearest_running(model, own.choices) for name, own in answers.items()}
    standings = [
        Standing(
            name,
            anchors[name],
            backends.get(name),
            own.at(*usual),
            model_answers.advice(usual, nearest[name][usual]) if usual in nearest[name] else "",
            forecast.is_measured(name, usual),
        )
        for name, own in answers.items()
    ]
    variables = {
        "model": model,
        "standings": standings,
        "groups": [Group("", _quant_rows(context, answers, usual.cache))],
        "selectors": _selectors(as_exported=model.own),
        "needed": [op.name for op in context.atlas.ops if op.name in model.ops],
    }
    files = {f"{DATA_FOLDER}/models/{facts.id}.json": dumps(_selectable(answers, nearest))}
    description = f"Whether {facts.title} runs whole on each ggml backend, and what falls back."
    return Page(f"models/{facts.id}", "model", facts.title, description, variables, files=files)


def _quant_rows(context: Context, answers: dict[str, _Answers], cache: str | None) -> list[Row]:
    def cell(quant: str, name: str) -> Cell:
        href = f"?quant={quant}#{context.names.anchors[name]}"
        return Cell(answers[name].at(quant, cache).look, href, f"{quant} on {name}")

    return [
        Row(quant, [cell(quant, name) for name in context.backends], data={"data-quant": quant})
        for quant in quants.known()
    ]


def _selectable(
    answers: dict[str, _Answers], nearest: dict[str, dict[Setting, Setting]]
) -> dict[str, Any]:
    """A model's data. Verdicts, reasons and advice are each listed once, and used by number."""
    verdicts, reasons, advice = _Numbering[Verdict](), _Numbering[Reason](), _Numbering[str]()
    columns = []
    for name, own in answers.items():
        said = {chosen: model_answers.advice(chosen, to) for chosen, to in nearest[name].items()}
        numbers = [advice(said.get(each, "")) for each in own.choices.settings()] if said else []
        columns.append(own.selectable(verdicts) | {"advice": numbers})
    return {
        "verdicts": [(look, [*map(reasons, own)]) for look, own in verdicts.numbers],
        "reasons": [*reasons.numbers],
        "advice": [*advice.numbers],
        "columns": columns,
    }
