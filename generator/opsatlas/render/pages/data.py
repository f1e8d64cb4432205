"""Where the numbers come from."""

from collections.abc import Iterator

from opsatlas.analysis.findings import all_findings
from opsatlas.errors import printable
from opsatlas.render.page import Context, Page

_MOST_FINDINGS = 500


def pages(context: Context) -> Iterator[Page]:
    findings = all_findings(context.atlas)
    tables = [
        {
            "name": printable(table.name),
            "backends": sorted(table.backends),
            "devices": sorted({probe.device for probe in table.groups}),
            "rows": sum(probe.rows for probe in table.groups),
            "ops": len({probe.op for probe in table.groups}),
        }
        for table in sorted(context.atlas.collection.tables, key=lambda table: table.name.lower())
    ]
    variables = {
        "tables": tables,
        "findings": findings[:_MOST_FINDINGS],
        "more_findings": len(findings[_MOST_FINDINGS:]),
    }
    description = "The tables behind this site, what is odd in them, and the data as files."
    yield Page("data", "data", "Data", description, variables, "Data")
