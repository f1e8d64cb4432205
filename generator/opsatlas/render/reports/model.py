"""What `opsatlas model` prints."""

import json
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from opsatlas.analysis.atlas import Atlas
from opsatlas.analysis.cases.columns import Column
from opsatlas.analysis.later_work import LaterWork
from opsatlas.analysis.models.advice import running
from opsatlas.analysis.models.choices import choices_of
from opsatlas.analysis.models.forecast import Forecast, Setting
from opsatlas.analysis.models.outcomes import op_names
from opsatlas.render import model_answers, phrases
from opsatlas.render.reports.listing import Entry, later_commits


@dataclass
class ModelReport:
    """One model, with one choice of types, on some columns."""

    atlas: Atlas
    forecast: Forecast
    setting: Setting
    columns: list[Column]

    def title(self) -> str:
        """For example "Qwen3 8B, Q4_K_M, f16 cache"."""
        model, (quant, cache) = self.forecast.model, self.setting
        parts = [model.facts.title, quant or "weights as exported"]
        if model.cache_type:
            parts.append(f"{cache or model.cache_type} cache")
        return ", ".join(parts)

    def entries(self) -> Iterator[Entry]:
        """A sentence a column, with its reasons."""
        later, backends = LaterWork(self.atlas), {b.name: b for b in self.atlas.backends}
        for column in self.columns:
            choices = choices_of(self.forecast, column.name)
            outcome, backend = choices.at(self.setting), backends.get(column.name)
            details = []
            for obstacle in model_answers.reasons(outcome, column):
                commits = later.naming(obstacle.op, [obstacle.type], backend) if backend else []
                text = model_answers.why(obstacle)
                details.append(f"{obstacle.op} {text} {later_commits(commits)}".strip())
            if nearest := running(self.forecast.model, choices).nearest(self.setting):
                details.append(model_answers.advice(self.setting, nearest))
            if self.forecast.is_measured(column.name, self.setting):
                basis = "measured"
            else:
                basis = f"inferred, {phrases.age(backend.dating) if backend else 'no table'}"
            yield Entry(column.name, model_answers.answer(outcome, column).sentence, basis, details)

    def notes(self) -> list[str]:
        """What holds for every answer."""
        notes = ["A table cannot show a device's limits on memory and tensor size."]
        if self.forecast.model.facts.unconfirmed:
            notes.append("This model's shapes are unconfirmed.")
        return notes

    def as_json(self) -> str:
        """The report for programs. `docs/manual/api.md` describes it."""
        report = {"schema": 1, "model": self.forecast.model.facts.id} | self.setting._asdict()
        report["backends"] = {column.key: self._column(column) for column in self.columns}
        return json.dumps(report) + "\n"

    def _column(self, column: Column) -> dict[str, Any]:
        outcome = self.forecast.outcome(column.name, self.setting)
        nodes = [
            {
                "op": need.node.op,
                "params": need.params,
                "verdict": "input" if need.role == "input" else inference.verdict,
                "measured": inference.measured,
            }
            | ({"type": type_name} if type_name else {})
            for need, type_name, inference in self.forecast.answers(column.name, self.setting)
        ]
        return {
            "outcome": outcome.kind,
            "text": model_answers.answer(outcome, column).sentence,
            "on_cpu": op_names(outcome.on_cpu),
            "disabled": op_names(outcome.disabled),
            "unknown": op_names(outcome.unknown),
            "failing": op_names(outcome.failing),
            "nodes": nodes,
        }
