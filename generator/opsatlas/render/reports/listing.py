"""A titled list of answers, as text for a terminal or as Markdown."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from opsatlas.render import phrases
from opsatlas.render.addresses import commit_link
from opsatlas.sources.commits import LogEntry

_MOST_COMMITS = 3


class Entry(NamedTuple):
    """One answer. Backticks in its text and details mark what is quoted from a table."""

    name: str
    text: str
    aside: str
    details: list[str]


Section = tuple[str, Iterable[Entry]]


def as_text(sections: Iterable[Section], notes: Sequence[str] = ()) -> str:
    """Each section as its title, and its entries with their texts aligned."""
    blocks = []
    for title, entries in sections:
        listed = list(entries)
        width = max((len(entry.name) for entry in listed), default=0)
        lines = [title]
        for name, text, aside, details in listed:
            lines.append(f"  {name:{width}}  {text}" + (f"  [{aside}]" if aside else ""))
            lines += [f"  {'':{width}}    {detail}" for detail in details]
        blocks.append("\n".join(lines))
    return phrases.plain("\n\n".join(filter(None, [*blocks, "\n".join(notes)]))) + "\n"


def as_markdown(sections: Iterable[Section], notes: Sequence[str] = ()) -> str:
    """Each section as a heading and a list. Names come from tables, so they are set as code."""
    blocks = []
    for title, entries in sections:
        lines = [f"### `{title}`", ""]
        for name, text, aside, details in entries:
            lines.append(f"- **`{name}`**: {text}" + (f" ({aside})" if aside else ""))
            lines += [f"  - {detail}" for detail in details]
        blocks.append("\n".join(lines))
    return "\n\n".join([*blocks, *notes]) + "\n"


def later_commits(commits: list[LogEntry]) -> str:
    """For example "May have changed since: #17895."; empty without commits."""
    names = [commit_link(commit, None)[0] for commit in commits]
    return f"May have changed since: {phrases.listed(names, _MOST_COMMITS + 1)}." if names else ""
