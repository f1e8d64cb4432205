import sys

from opsatlas.loading.changes import compare_sources
from opsatlas.render.reports import diff as report


def run(old: str, new: str, format: str, site_url: str, fail_on_loss: bool) -> int:
    comparison = compare_sources(old, new)
    if format == "markdown":
        sys.stdout.write(report.as_markdown(comparison, site_url))
    else:
        sys.stdout.write(
            report.as_json(comparison) if format == "json" else report.as_text(comparison)
        )
    return int(fail_on_loss and comparison.diff.is_loss)
