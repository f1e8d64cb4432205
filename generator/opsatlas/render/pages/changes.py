"""History: a chart of each backend's supported ops, and what each commit changed."""

import datetime
from collections.abc import Iterator
from typing import NamedTuple

from opsatlas.analysis.changes.history import Level
from opsatlas.render.page import Context, Page

WIDTH, HEIGHT = 240, 72


class Chart(NamedTuple):
    """How one backend's support grew."""

    backend: str
    first: Level
    last: Level
    supported: str
    """An SVG path around the ops with any support."""
    full: str


def pages(context: Context) -> Iterator[Page]:
    """The page."""
    history = context.atlas.history
    series = {b.name: levels for b in context.atlas.backends if (levels := history.levels(b.key))}
    every = [level for levels in series.values() for level in levels]
    variables: dict[str, object] = {"charts": [], "width": WIDTH, "height": HEIGHT}
    if every:
        start, end = min(level.date for level in every), max(level.date for level in every)
        top = max(1, *(level.full + level.partial for level in every))
        charts = [
            Chart(
                name,
                levels[0],
                levels[-1],
                _steps([(at.date, (at.full + at.partial) / top) for at in levels], start, end),
                _steps([(at.date, at.full / top) for at in levels], start, end),
            )
            for name, levels in series.items()
        ]
        variables |= {"charts": charts, "start": start, "end": end, "top": top}
    description = "What each commit to the support tables gained and lost."
    yield Page("changes", "changes", "Changes", description, variables)


def _steps(
    points: list[tuple[datetime.date, float]], start: datetime.date, end: datetime.date
) -> str:
    # A margin on the right keeps the newest level visible.
    per_day = 0.96 * WIDTH / max(1, (end - start).days)
    corners = [((date - start).days * per_day, HEIGHT * (1 - height)) for date, height in points]
    outline = "".join(f"H{x:.1f}V{y:.1f}" for x, y in corners)
    return f"M{corners[0][0]:.1f} {HEIGHT}{outline}H{WIDTH}V{HEIGHT}Z"
