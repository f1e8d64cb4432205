import sys

from opsatlas.analysis.atlas import Atlas
from opsatlas.analysis.findings import all_findings
from opsatlas.errors import place
from opsatlas.render import words
from opsatlas.sources import open_source
from opsatlas.tables.collection import read_source


def run(source: str, strict: bool) -> int:
    opened = open_source(source)
    atlas = Atlas(read_source(opened))
    findings = all_findings(atlas)
    locations = {entry.name: entry.location for entry in opened.tables}
    for finding in findings:
        where = place(locations.get(finding.file, finding.file), finding.line)
        level = "warning" if finding.suspect else "note"
        print(f"{where}: {level}: {finding.message} [{finding.kind}]")
    warnings = sum(finding.suspect for finding in findings)
    rows = sum(probe.rows for probe in atlas.collection.groups)
    print(
        f"{words.count(len(atlas.collection.tables), 'table')}, {words.count(rows, 'row')}: "
        f"{words.count(warnings, 'warning')}, {words.count(len(findings) - warnings, 'note')}",
        file=sys.stderr,
    )
    return int(strict and warnings > 0)
