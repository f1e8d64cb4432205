"""Model by backend, and one page a model.

Each page is written for the usual choice of types. Its data has every other choice, as classes of
quantisations and of cache types with an answer for each pair, from which a script selects.
"""

from collections.abc import Iterator
from functools import cache
from typing import Any, NamedTuple

from opsatlas.analysis.backends import Backend
from opsatlas.analysis.models.advice import Running, running
from opsatlas.analysis.models.choices import Choices, Numbering, choices_of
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
    advice: dict[Setting, str]
    """For every choice in order, or for none if there is no advice at all."""

    def at(self, quant: str | None, cache: str | None) -> Verdict:
        return self.verdicts[self.choices.quants[quant]][self.choices.caches[cache]]

    def selectable(self, numbers: list[list[int]]) -> dict[str, Any]:
        """As assets/model-choices.js reads them, given a number for each of `verdicts`."""
        return {
            "quants": [*self.choices.quants.values()],
            "caches": [*self.choices.caches.values()],
            "answers": numbers,
        }


def pages(context: Context) -> Iterator[Page]:
    """The heatmap of all models, and each model's page."""
    forecasts = context.outlook.forecasts.values()
    columns = {name: column for each in forecasts for name, column in each.columns.items()}
    words = {name: Verdicts(context, column) for name, column in columns.items()}
    answers: dict[Model, dict[str, _Answers]] = {each.model: {} for each in forecasts}
    advice_for = cache(_advice)
    for forecast in forecasts:
        for name in forecast.columns:
            choices = choices_of(forecast, name)
            verdicts = [[*map(words[name].of, row)] for row in choices.outcomes]
            advice = advice_for(running(forecast.model, choices))
            answers[forecast.model][name] = _Answers(choices, verdicts, advice)
    yield _index(context, answers)
    for model, own in answers.items():
        yield _page(context, model, own)


def _advice(where: Running) -> dict[Setting, str]:
    nearest = {
        chosen: where.nearest(chosen) for chosen in where.settings() if any(where.with_caches)
    }
    texts = {
        chosen: model_answers.advice(chosen, to) if to else "" for chosen, to in nearest.items()
    }
    return texts if any(texts.values()) else {}


def _index(context: Context, answers: dict[Model, dict[str, _Answers]]) -> Page:
    links, looks = context.links("models"), Numbering[Look]()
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
            each.selectable([[looks[verdict.look] for verdict in row] for row in each.verdicts])
            for each in map(by_column.__getitem__, context.backends)
        ]
    groups = [Group("", shipped)]
    if own:
        groups = [Group("Your models", own, "as exported"), Group("Published models", shipped)]
    variables = {"groups": groups, "selectors": _selectors(as_exported=False)}
    files = {f"{DATA_FOLDER}/models.json": lambda: dumps({"looks": [*looks], "models": data})}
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
    standings = [
        Standing(
            name,
            anchors[name],
            backends.get(name),
            own.at(*usual),
            own.advice.get(usual, ""),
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
    files = {f"{DATA_FOLDER}/models/{facts.id}.json": lambda: dumps(_selectable(answers))}
    description = f"Whether {facts.title} runs whole on each ggml backend, and what falls back."
    return Page(f"models/{facts.id}", "model", facts.title, description, variables, files=files)


def _quant_rows(context: Context, answers: dict[str, _Answers], cache: str | None) -> list[Row]:
    anchors = context.names.anchors
    return [
        Row(
            quant,
            [
                Cell(
                    answers[b].at(quant, cache).look,
                    f"?quant={quant}#{anchors[b]}",
                    f"{quant} on {b}",
                )
                for b in context.backends
            ],
            data={"data-quant": quant},
        )
        for quant in quants.known()
    ]


def _selectable(answers: dict[str, _Answers]) -> dict[str, Any]:
    """A model's data. Verdicts, reasons and advice are each listed once, and used by number."""
    verdicts, reasons, advice = Numbering[Verdict](), Numbering[Reason](), Numbering[str]()
    columns = [
        own.selectable([[verdicts[each] for each in row] for row in own.verdicts])
        | {"advice": [advice[text] for text in own.advice.values()]}
        for own in answers.values()
    ]
    return {
        "verdicts": [(look, [reasons[each] for each in own]) for look, own in verdicts],
        "reasons": [*reasons],
        "advice": [*advice],
        "columns": columns,
    }
