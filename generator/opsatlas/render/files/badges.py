"""SVG badges: one for each op, each backend, and each op on each backend."""

from collections import Counter
from collections.abc import Iterator
from functools import partial
from typing import NamedTuple

import jinja2

from opsatlas.analysis.cases.tally import Status, Tally
from opsatlas.render import phrases
from opsatlas.render.page import Context, Makers

_LABEL_CHARACTER, _MESSAGE_CHARACTER, _PADDING = 8, 6, 12


class Badge(NamedTuple):
    """A label, and a message in the colour of a status."""

    label: str
    message: str
    status: Status

    @property
    def label_width(self) -> int:
        """In pixels."""
        return len(self.label) * _LABEL_CHARACTER + _PADDING

    @property
    def message_width(self) -> int:
        """In pixels."""
        return len(self.message) * _MESSAGE_CHARACTER + _PADDING


def files(context: Context, env: jinja2.Environment) -> Makers:
    """Every badge."""
    template = env.get_template("files/badge.svg.jinja")

    def svg(badge: Badge) -> str:
        widths = {"label_width": badge.label_width, "message_width": badge.message_width}
        return template.render(badge._asdict() | widths)

    return {f"badges/{path}.svg": partial(svg, badge) for path, badge in _badges(context)}


def _badges(context: Context) -> Iterator[tuple[str, Badge]]:
    atlas, names = context.atlas, context.names
    for op, row in atlas.cells.items():
        yield f"ops/{names.ops[op]}", _total(op, Counter(t.status for t in row.values()), "backend")
        for backend, tally in row.items():
            badge = Badge(f"{op} on {backend}", phrases.share(tally), tally.status)
            yield f"ops/{names.ops[op]}/{names.backends[backend]}", badge
    for each in atlas.backends:
        label = f"{each.name} (excerpt)" if each.excerpt else each.name
        yield f"backends/{names.backends[each.name]}", _total(label, atlas.totals[each.name], "op")


def _total(label: str, counts: Counter[Status], noun: str) -> Badge:
    tally = Tally(yes=counts["full"], no=counts["none"], conflict=counts["partial"])
    message = (
        f"{counts['full']} full, {counts['partial']} partial of {phrases.count(tally.probed, noun)}"
    )
    return Badge(label, message, tally.status)
