"""`opsatlas check`: list what is odd in the tables."""

import sys

from opsatlas.analysis.findings import all_findings
from opsatlas.loading.atlas import load_atlas
from opsatlas.loading.warnings import describe, locations
from opsatlas.render import phrases
from opsatlas.sources import open_source


def run(source: str, strict: bool) -> int:
    opened = open_source(source)
    atlas = load_atlas(opened)
    findings, located = all_findings(atlas), locations(opened)
    for finding in findings:
        print(describe(finding, located))
    warnings = sum(finding.suspect for finding in findings)
    rows = sum(group.rows for group in atlas.collection.groups)
    print(
        f"{phrases.count(len(atlas.collection.files), 'table')}, {phrases.count(rows, 'row')}: "
        f"{phrases.count(warnings, 'warning')}, {phrases.count(len(findings) - warnings, 'note')}",
        file=sys.stderr,
    )
    return int(strict and warnings > 0)
