"""Telling the user about findings, wherever tables are read."""

import logging
from collections.abc import Iterable, Mapping

from opsatlas.analysis.atlas import Atlas
from opsatlas.analysis.findings import warnings
from opsatlas.errors import place
from opsatlas.sources.model import Source
from opsatlas.tables.findings import Finding

log = logging.getLogger(__name__)


def locations(*sources: Source) -> dict[str, str]:
    """What messages call each file of the sources, by its name."""
    entries = (entry for source in sources for entry in (*source.tables, source.notes) if entry)
    return {entry.name: entry.location for entry in entries}


def describe(finding: Finding, located: Mapping[str, str]) -> str:
    """A finding as one line, in the form that editors and CI logs link to a file."""
    where = place(located.get(finding.file, finding.file), finding.line)
    return f"{where}: {'warning' if finding.suspect else 'note'}: {finding.text} [{finding.kind}]"


def log_findings(findings: Iterable[Finding], located: Mapping[str, str]) -> None:
    """Log each finding as a warning."""
    for finding in findings:
        log.warning("%s", describe(finding, located))


def log_warnings(atlas: Atlas, source: Source) -> None:
    """Log the findings that cast doubt on a source's tables."""
    log_findings(warnings(atlas), locations(source))
