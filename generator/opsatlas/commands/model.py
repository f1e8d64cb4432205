"""`opsatlas model`: say whether a model runs on each backend."""

import sys

from opsatlas.analysis.models.forecast import Setting
from opsatlas.analysis.models.outlook import Outlook, usual_setting
from opsatlas.catalog import quants, types
from opsatlas.loading import names
from opsatlas.loading.atlas import load_atlas
from opsatlas.loading.models import find_model
from opsatlas.loading.warnings import log_warnings
from opsatlas.render.reports import listing
from opsatlas.render.reports.model import ModelReport
from opsatlas.sources import open_source


def run(
    model: str, source: str, quant: str | None, cache: str | None, backend: list[str], format: str
) -> int:
    quant = quant and names.find_one("quantisation", quant, quants.known())
    cache = cache and names.find_one("cache type", types.name_of(cache), quants.caches())
    opened = open_source(source)
    atlas = load_atlas(opened)
    found = find_model(model, atlas)
    atlas.only_ops = found.ops
    log_warnings(atlas, opened)
    usual = usual_setting(found)
    forecast = Outlook(atlas, [found]).forecasts[found.facts.id]
    columns = names.find_columns(backend, list(forecast.columns.values()))
    report = ModelReport(
        atlas, forecast, Setting(quant or usual.quant, cache or usual.cache), columns
    )
    if format == "json":
        sys.stdout.write(report.as_json())
    else:
        write = listing.as_markdown if format == "markdown" else listing.as_text
        sys.stdout.write(write([(report.title(), report.entries())], report.notes()))
    return 0
