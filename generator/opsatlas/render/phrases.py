"""How counts, statuses and lists are said, the same on every page and in every report."""

from collections.abc import Sequence

from opsatlas.analysis.age import Dating
from opsatlas.analysis.cases.tally import Status, Tally

STATUS_NAMES: dict[Status, str] = {
    "full": "Full",
    "partial": "Partial",
    "none": "None",
    "unprobed": "Not probed",
}
GLYPHS: dict[Status, str] = {"full": "✓", "partial": "◐", "none": "✕", "unprobed": "?"}
FAILURE_GLYPH = "⚠"


def count(number: int, noun: str) -> str:
    """For example "1 case" or "1,380 cases"."""
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def share(tally: Tally) -> str:
    """For example "1,092 of 1,380 cases, 19 failing"."""
    if not tally.probed:
        return "not probed"
    parts = [f"{tally.yes:,} of {count(tally.probed, 'case')}"]
    if tally.conflict:
        parts.append(count(tally.conflict, "conflict"))
    if tally.failed:
        parts.append(f"{tally.failed:,} failing")
    return ", ".join(parts)


def age(dating: Dating) -> str:
    """For example "table of 2025-12-09, 198 commits ago"."""
    since = f", {count(len(dating.later), 'commit')} ago" if dating.later else ""
    return f"table of {dating.date}{since}" if dating.date else "undated table"


def listed(names: Sequence[str], most: int = 8) -> str:
    """For example "ADD, MUL and SUB". A list longer than `most` ends in "and 3 more"."""
    if len(names) > most:
        names = [*names[: most - 1], f"{len(names) - most + 1:,} more"]
    return " and ".join(filter(None, (", ".join(names[:-1]), *names[-1:])))


def plain(text: str) -> str:
    """A rule's text without the backticks around what it quotes."""
    return text.replace("`", "")
