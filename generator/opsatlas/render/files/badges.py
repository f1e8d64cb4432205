"""An SVG badge for each op and each backend."""

from collections import Counter
from collections.abc import Iterator

import jinja2

from opsatlas.analysis.cases.tally import Status
from opsatlas.render import phrases
from opsatlas.render.page import Context

_CHARACTER_WIDTH = 7
_PADDING = 12


def files(context: Context, env: jinja2.Environment) -> Iterator[tuple[str, str]]:
    template = env.get_template("files/badge.svg.jinja")
    for op, row in context.atlas.cells.items():
        counts = Counter(tally.status for tally in row.values())
        yield (
            f"badges/ops/{context.names.ops[op]}.svg",
            template.render(_badge(op, counts, "backend")),
        )
    for backend in context.atlas.backends:
        label = backend.name + " (excerpt)" * backend.excerpt
        badge = _badge(label, context.atlas.totals[backend.name], "op")
        yield f"badges/backends/{context.names.backends[backend.name]}.svg", template.render(badge)


def _badge(label: str, counts: Counter[Status], noun: str) -> dict[str, object]:
    probed = counts.total() - counts["unprobed"]
    message = f"{counts['full']} full, {counts['partial']} partial of {phrases.count(probed, noun)}"
    return {
        "label": label,
        "message": message,
        "status": "full"
        if counts["full"] == probed
        else "none"
        if counts["none"] == probed
        else "partial",
        "label_width": len(label) * (_CHARACTER_WIDTH + 1) + _PADDING,
        "message_width": len(message) * (_CHARACTER_WIDTH - 1) + _PADDING,
    }
