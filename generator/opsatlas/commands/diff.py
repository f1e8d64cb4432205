"""`opsatlas diff`: say what a change gained and lost."""

import sys

from opsatlas.analysis.changes.gate import Allowance, find_losses
from opsatlas.loading.changes import compare_sources
from opsatlas.loading.warnings import log_findings
from opsatlas.render.reports import diff as report


def run(
    old: str,
    new: str,
    format: str,
    site_url: str,
    fail_on_loss: bool,
    op: list[str],
    backend: list[str],
    allow: list[tuple[str, str]],
) -> int:
    comparison = compare_sources(old, new, op, backend)
    log_findings(comparison.warnings, comparison.locations)
    losses = find_losses(comparison.diff, [Allowance(*each) for each in allow])
    if format == "markdown":
        sys.stdout.write(report.as_markdown(comparison, losses, site_url))
    elif format == "json":
        sys.stdout.write(report.as_json(comparison, losses))
    else:
        sys.stdout.write(report.as_text(comparison, losses))
    return int(fail_on_loss and not all(loss.allowed for loss in losses))
