"""The models whose outcome a change to the tables changes."""

from collections import defaultdict
from typing import NamedTuple

from opsatlas.analysis.changes.diff import Comparer
from opsatlas.analysis.models.forecast import Forecast, Setting
from opsatlas.analysis.models.graphs import shipped_model
from opsatlas.analysis.models.judge import Judge
from opsatlas.analysis.models.outcomes import Kind, Outcome, op_names
from opsatlas.catalog import models, nodes, quants
from opsatlas.catalog.models import ModelFacts


class Standing(NamedTuple):
    """An outcome in brief: its kind, and the ops that are on the CPU or switched off."""

    kind: Kind
    on_cpu: tuple[str, ...]
    disabled: tuple[str, ...]


class ModelChange(NamedTuple):
    """One model on one column, in those of the common quantisations that changed alike."""

    model: ModelFacts
    column: str
    quants: list[str]
    before: Standing
    after: Standing


def common_settings(model: ModelFacts) -> list[Setting]:
    """The common quantisations and the model's own, each with the default cache."""
    names = filter(None, [*quants.common(), model.published_as])
    return [Setting(name, quants.defaults()[1]) for name in names]


def model_changes(comparer: Comparer) -> list[ModelChange]:
    """The changes for the models that ship with opsatlas."""
    pairs = {
        new.column: (old, new)
        for (old, new), changed in comparer.changed_ops.items()
        if old
        and new
        and not new.column.accelerator
        and nodes.described_ops().intersection(changed)
    }
    if not pairs:
        return []
    columns = {side.label: side.column for pair in pairs.values() for side in pair}
    judge = Judge(comparer.indexes, list(columns))
    changes = []
    for facts in models.known().values():
        forecast = Forecast(shipped_model(facts.id), judge, columns)
        for column, (old, new) in pairs.items():
            found = defaultdict(list)
            for setting in common_settings(facts):
                before, after = (
                    _standing(forecast.outcome(side.label, setting)) for side in (old, new)
                )
                if before != after and {before.kind, after.kind} != {"unknown"}:
                    found[before, after].append(str(setting.quant))
            changes += [
                ModelChange(facts, column.name, names, *key) for key, names in found.items()
            ]
    return changes


def _standing(outcome: Outcome) -> Standing:
    return Standing(
        outcome.kind, tuple(op_names(outcome.on_cpu)), tuple(op_names(outcome.disabled))
    )
