"""Where the numbers come from."""

from collections.abc import Iterator

from opsatlas.analysis.findings import all_findings
from opsatlas.render.page import Context, Page

_MOST_FINDINGS = 500


def pages(context: Context) -> Iterator[Page]:
    """The page."""
    atlas = context.atlas
    findings = all_findings(atlas)
    tables = [
        {
            "name": table.name,
            "backends": [backend.name for backend in atlas.backends if table in backend.tables],
            "devices": sorted({group.device for group in table.groups}),
            "rows": sum(group.rows for group in table.groups),
            "ops": len({group.op for group in table.groups}),
        }
        for table in sorted(atlas.collection.tables, key=lambda table: table.name.lower())
    ]
    variables = {
        "tables": tables,
        "findings": findings[:_MOST_FINDINGS],
        "more_findings": len(findings[_MOST_FINDINGS:]),
        "alignment": dict(sorted(atlas.results.alignment.items())),
    }
    description = "The tables behind this site, what is odd in them, and the data as files."
    yield Page("data", "data", "Data", description, variables)
