"""Progress of long work, shown only on a terminal."""

import sys
from collections.abc import Iterator, Sequence


def status(message: str = "") -> None:
    """Replace the status line; without a message, clear it."""
    if sys.stderr.isatty():
        # The cursor goes back, so that a message from MkDocs's process takes the line's place.
        print(f"\r\x1b[K{message}\r", end="", file=sys.stderr, flush=True)


def counted[T](label: str, items: Sequence[T]) -> Iterator[T]:
    try:
        for number, item in enumerate(items, 1):
            status(f"{label} {number}/{len(items)}")
            yield item
    finally:
        status()
