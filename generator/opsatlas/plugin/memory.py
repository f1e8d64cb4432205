"""Keeping Python's search for reference cycles out of the time that a user waits."""

import contextlib
import gc
import threading
from collections.abc import Iterator

_SECONDS_TO_RELOAD = 1


@contextlib.contextmanager
def without_cycle_collection() -> Iterator[None]:
    """For a block that makes millions of objects, nearly all of which live until its end."""
    was_enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        # This counts the objects as old. The next collection would go through all young ones.
        gc.freeze()
        gc.unfreeze()
        if was_enabled:
            gc.enable()


def collect_soon() -> None:
    """Free what a rebuild left behind, once the browser has had time to load the new page."""
    timer = threading.Timer(_SECONDS_TO_RELOAD, gc.collect)
    timer.daemon = True
    timer.start()
