"""Model by backend, and one page a model.

Each page is written for the usual choice of types. Its data has every other choice, as classes of
quantisations and of cache types with an answer for each pair, from which a script selects.
"""

from collections.abc import Hashable, Iterator
from typing import Any, NamedTuple

from opsatlas.analysis.backends import Backend
from opsatlas.analysis.cases.columns import Column
from opsatlas.analysis.models.choices import Choices, choices_of, nearest_running
from opsatlas.analysis.models.forecast import Setting
from opsatlas.analysis.models.graphs import Model
from opsatlas.analysis.models.inference import matching
from opsatlas.analysis.models.outcomes import Obstacle, Outcome
from opsatlas.analysis.models.outlook import usual_setting
from opsatlas.catalog import quants
from opsatlas.render import model_answers
from opsatlas.render.addresses import Links, commit_link, slugs
from opsatlas.render.files.api import dumps
from opsatlas.render.heatmap import Cell, Group, Look, Row
from opsatlas.render.model_answers import Answer, Grade
from opsatlas.render.page import DATA_FOLDER, Context, Page

_CSS: dict[Grade, str] = {
    "runs": "oa-full",
    "some": "oa-partial",
    "most": "oa-partial oa-0",
    "fails": "oa-fails",
    "unknown": "oa-unprobed",
    "beside": "oa-plain",
}


class Reason(NamedTuple):
    """An op that stands in a model's way, with links to its rule and its cases where it has any."""

    op: str
    text: str
    rule_href: str
    cases_href: str
    commits: tuple[tuple[str, str], ...]
    """The name and the address of each later commit that may have changed it."""


class Verdict(NamedTuple):
    """All that a model's page says of one outcome."""

    look: Look
    reasons: tuple[Reason, ...]


class Standing(NamedTuple):
    """One backend's row on a model's page. `backend` is None where it has no table."""

    name: str
    anchor: str
    backend: Backend | None
    verdict: Verdict
    advice: str
    is_measured: bool


class _Numbering:
    """Gives each distinct thing a number, so that the data need hold it only once."""

    def __init__(self) -> None:
        self.numbers: dict[Hashable, int] = {}

    def __call__(self, thing: Hashable) -> int:
        return self.numbers.setdefault(thing, len(self.numbers))


def pages(context: Context) -> Iterator[Page]:
    """The heatmap of all models, and each model's page."""
    choices = {
        model: {name: choices_of(forecast, name) for name in forecast.columns}
        for model in context.outlook.models
        for forecast in [context.outlook.forecasts[model.facts.id]]
    }
    answers = {
        model: {
            name: [
                [model_answers.answer(each, column) for each in row] for row in own[name].outcomes
            ]
            for name, column in context.outlook.forecasts[model.facts.id].columns.items()
        }
        for model, own in choices.items()
    }
    yield _index(context, choices, answers)
    for model in choices:
        yield _page(context, model, choices[model], answers[model])


Answers = dict[str, list[list[Answer]]]
"""By column, the words for each of `Choices.outcomes`."""


def _look(answer: Answer) -> Look:
    css = _CSS[answer.grade] + (" oa-failing" if answer.is_failing else "")
    return Look(css, answer.label, answer.sentence)


def _classes(choices: Choices, setting: Setting) -> tuple[int, int]:
    return choices.quants[setting.quant], choices.caches[setting.cache]


def _selectable(choices: Choices, numbered: list[list[int]]) -> dict[str, Any]:
    return {"quants": [*choices.quants.values()], "caches": [*choices.caches.values()]} | {
        "answers": numbered
    }


def _index(
    context: Context, choices: dict[Model, dict[str, Choices]], answers: dict[Model, Answers]
) -> Page:
    links, number = context.links("models"), _Numbering()
    own, shipped, data = [], [], {}
    for model, by_column in choices.items():
        facts, cells = model.facts, []
        for name in context.backends:
            quant, cache = _classes(by_column[name], usual_setting(model))
            shown = _look(answers[model][name][quant][cache])
            cells.append(Cell(shown, links.model(facts.id, name), f"{facts.title} on {name}"))
        note = "unconfirmed" if facts.unconfirmed else ""
        row = Row(facts.title, cells, links.model(facts.id), note, {"data-model": facts.id})
        if model.own:
            own.append(row)
            continue
        shipped.append(row)
        data[facts.id] = [
            _selectable(
                by_column[name], [[number(_look(a)) for a in row] for row in answers[model][name]]
            )
            for name in context.backends
        ]
    groups = [Group("", shipped)]
    if own:
        groups = [Group("Your models", own, "as exported"), Group("Published models", shipped)]
    variables = {"groups": groups, "selectors": _selectors(as_exported=False)}
    files = {f"{DATA_FOLDER}/models.json": dumps({"looks": [*number.numbers], "models": data})}
    description = "Which models run whole on each ggml backend, by quantisation and KV cache."
    return Page("models", "models", "Will my model run?", description, variables, "Models", files)


def _selectors(*, as_exported: bool) -> dict[str, tuple[list[str], str]]:
    """By the name in the address, each selector's values and its default. Empty is as exported."""
    quant, cache = ("", "") if as_exported else quants.defaults()
    first = [""] if as_exported else []
    return {
        "quant": ([*first, *quants.known()], quant),
        "cache": ([*first, *quants.caches()], cache),
    }


def _page(context: Context, model: Model, choices: dict[str, Choices], answers: Answers) -> Page:
    facts, usual = model.facts, usual_setting(model)
    folder = f"models/{facts.id}"
    links, forecast = context.links(folder), context.outlook.forecasts[facts.id]
    backends = {backend.name: backend for backend in context.atlas.backends}
    others = slugs(forecast.columns.keys() - backends.keys(), context.names.anchors.values())
    anchors = context.names.anchors | {name: slug.lower() for name, slug in others.items()}
    verdict_number, advice_number = _Numbering(), _Numbering()
    standings, data = [], []
    for name, column in forecast.columns.items():
        own, backend = choices[name], backends.get(name)
        verdicts = [
            [
                Verdict(_look(answer), _reasons(context, links, outcome, column))
                for answer, outcome in zip(*rows, strict=True)
            ]
            for rows in zip(answers[name], own.outcomes, strict=True)
        ]
        advice = {
            chosen: model_answers.advice(chosen, nearest)
            for chosen, nearest in nearest_running(model, own).items()
        }
        quant, cache = _classes(own, usual)
        is_measured = forecast.is_measured(name, usual)
        standings.append(
            Standing(
                name,
                anchors[name],
                backend,
                verdicts[quant][cache],
                advice.get(usual, ""),
                is_measured,
            )
        )
        every = (Setting(quant, cache) for quant in own.quants for cache in own.caches)
        data.append(
            _selectable(own, [[*map(verdict_number, row)] for row in verdicts])
            | {"advice": [advice_number(advice.get(each, "")) for each in every] if advice else []}
        )
    rows = [
        Row(
            quant,
            [
                Cell(
                    _look(
                        answers[name][choices[name].quants[quant]][
                            choices[name].caches[usual.cache]
                        ]
                    ),
                    f"?quant={quant}#{anchors[name]}",
                    f"{quant} on {name}",
                )
                for name in context.backends
            ],
            data={"data-quant": quant},
        )
        for quant in quants.known()
    ]
    variables = {
        "model": model,
        "standings": standings,
        "groups": [Group("", rows)],
        "selectors": _selectors(as_exported=model.own),
        "needed": [op.name for op in context.atlas.ops if op.name in model.ops],
    }
    selectable = {
        "verdicts": [*verdict_number.numbers],
        "advice": [*advice_number.numbers],
        "columns": data,
    }
    files = {f"{DATA_FOLDER}/models/{facts.id}.json": dumps(selectable)}
    description = f"Whether {facts.title} runs whole on each ggml backend, and what falls back."
    return Page(folder, "model", facts.title, description, variables, files=files)


def _reasons(
    context: Context, links: Links, outcome: Outcome, column: Column
) -> tuple[Reason, ...]:
    backend = column if isinstance(column, Backend) else None
    return tuple(
        _reason(context, links, obstacle, text, backend)
        for obstacle, text in model_answers.reasons(outcome, column)
    )


def _reason(
    context: Context, links: Links, obstacle: Obstacle, text: str, backend: Backend | None
) -> Reason:
    op, index = obstacle.op, context.atlas.indexes.get(obstacle.op)
    if not (index and backend):
        return Reason(op, text, "", "", ())
    where = {key: matching(index, key, wanted) for key, wanted in obstacle.answer.where}
    has_cases = index.of(backend.name).probed and not obstacle.measured
    commits = context.later_work.naming(op, [obstacle.type], backend)
    return Reason(
        op,
        text,
        links.op(op, backend.name),
        links.cases(op, backend.name, where=where) if has_cases else "",
        tuple(commit_link(commit, context.atlas.repo_url) for commit in commits[:3]),
    )
