"""Every model on every column of an atlas, and what each gap costs."""

from collections import defaultdict
from dataclasses import dataclass, replace
from functools import cached_property

from opsatlas.analysis.atlas import Atlas
from opsatlas.analysis.cases.columns import Column
from opsatlas.analysis.models.changes import common_settings
from opsatlas.analysis.models.forecast import Forecast, Setting
from opsatlas.analysis.models.graphs import Model, own_models, shipped_model
from opsatlas.analysis.models.judge import Judge
from opsatlas.catalog import models as catalog
from opsatlas.catalog import quants

# The cache type that people choose to save memory.
_COMMON_SMALL_CACHE = "q8_0"


def all_models(atlas: Atlas) -> list[Model]:
    """The source's own models, and then the catalog's."""
    return [*source_models(atlas), *map(shipped_model, catalog.known())]


def source_models(atlas: Atlas) -> list[Model]:
    """The models whose graphs lie beside the tables, with ids that no other model has."""
    taken = {name.lower() for name in catalog.known()}
    own = []
    for model in own_models(atlas.collection.graphs):
        name = model.facts.id
        while name.lower() in taken:
            name += "-own"
        taken.add(name.lower())
        own.append(replace(model, facts=replace(model.facts, id=name)))
    return own


def usual_setting(model: Model) -> Setting:
    """The choice to show first: the default one, or for a user's graph its own types."""
    return Setting() if model.own else Setting(*quants.defaults())


@dataclass
class Outlook:
    """The forecasts for some models. Wherever a backend is a key, it is a column's name."""

    atlas: Atlas
    models: list[Model]

    @cached_property
    def forecasts(self) -> dict[str, Forecast]:
        """By the model's id."""
        columns: dict[str, Column] = {backend.name: backend for backend in self.atlas.backends}
        # A graph may have been measured on a backend that has no table here.
        probed = {column.backend for column in columns.values()}
        tableless = {
            model: {
                each.backend: Column(each.backend, each.backend, each.backend, runs=[])
                for each in model.measured
                if each.backend not in probed
            }
            for model in self.models
        }
        names = {name: None for extra in tableless.values() for name in extra}
        judge = Judge(self.atlas.indexes, [*columns, *names])
        return {
            model.facts.id: Forecast(model, judge, columns | tableless[model])
            for model in self.models
        }

    @cached_property
    def needing(self) -> dict[str, list[Model]]:
        """By op, the models that have it in one of their graphs."""
        found = defaultdict(list)
        for model in self.models:
            for op in model.ops:
                found[op].append(model)
        return dict(found)

    @cached_property
    def running_whole(self) -> dict[str, list[Model]]:
        """By backend, the models that run whole with the usual choice."""
        return {
            backend.name: [
                model
                for model in self.models
                if self.forecasts[model.facts.id].runs_whole(backend.name, usual_setting(model))
            ]
            for backend in self.atlas.backends
        }

    @cached_property
    def held_back(self) -> dict[tuple[str, str], list[Model]]:
        """By op and backend, the models for which that op is refused in some common choice."""
        return self._obstacles[0]

    def is_harmless(self, op: str, backend: str) -> bool:
        """Whether the backend is known to take all that the models ask of the op."""
        held_back, doubted = self._obstacles
        is_judged = backend in self._whole_backends
        return is_judged and (op, backend) not in held_back and (op, backend) not in doubted

    @cached_property
    def _whole_backends(self) -> list[str]:
        """An accelerator refuses by design, and an excerpt shows too little."""
        return [b.name for b in self.atlas.backends if not (b.accelerator or b.excerpt)]

    @cached_property
    def _obstacles(self) -> tuple[dict[tuple[str, str], list[Model]], set[tuple[str, str]]]:
        held_back, doubted = defaultdict(list), set()
        for model in self.models:
            forecast = self.forecasts[model.facts.id]
            small_cache = Setting(quants.defaults()[0], _COMMON_SMALL_CACHE)
            settings = [Setting()] if model.own else [*common_settings(model.facts), small_cache]
            for backend in self._whole_backends:
                outcomes = [forecast.outcome(backend, setting) for setting in settings]
                for op in {e.op for o in outcomes for e in (*o.on_cpu, *o.disabled, *o.fatal)}:
                    held_back[op, backend].append(model)
                doubted |= {(each.op, backend) for o in outcomes for each in o.unknown}
        return dict(held_back), doubted
