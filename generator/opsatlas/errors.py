"""The one error that users see, and how foreign text is quoted in messages."""


class InputError(Exception):
    """Bad input or usage. The message gives the place, the cause and the remedy."""


def place(file: str, line: int | None) -> str:
    return printable(file) + (f":{line}" if line else "")


def printable(text: str, limit: int = 300) -> str:
    """Foreign text as one bounded line that cannot drive a terminal."""
    shown = "".join(
        c if c.isprintable() else " " if c.isspace() else "\ufffd" for c in text[:limit]
    ).strip()
    return shown + "…" if len(text) > limit else shown
