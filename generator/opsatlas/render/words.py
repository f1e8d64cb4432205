"""How counts and statuses are said, the same on every page and in every report."""

from opsatlas.analysis.cases.tally import Status, Tally

STATUS_NAMES: dict[Status, str] = {
    "full": "Full",
    "partial": "Partial",
    "none": "None",
    "unprobed": "Not probed",
}
GLYPHS: dict[Status, str] = {"full": "✓", "partial": "◐", "none": "✕", "unprobed": "?"}


def count(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def share(tally: Tally) -> str:
    """For example "1,092 of 1,380 cases"."""
    if not tally.probed:
        return "not probed"
    conflicts = f", {count(tally.conflict, 'conflict')}" if tally.conflict else ""
    return f"{tally.yes:,} of {count(tally.probed, 'case')}{conflicts}"


def plain(text: str) -> str:
    """A rule's text without the backticks around what it quotes."""
    return text.replace("`", "")
