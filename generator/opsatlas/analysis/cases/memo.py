"""Under `serve`, most edits change verdicts and leave the cases, so work on cases is reused."""

from collections.abc import Callable
from functools import wraps
from typing import TypeVar

import polars as pl

Result = TypeVar("Result")


def remember_last(function: Callable[[pl.DataFrame], Result]) -> Callable[[pl.DataFrame], Result]:
    """`lru_cache(1)` for a function of a frame, which has no hash."""
    last: tuple[pl.DataFrame, Result] | None = None

    @wraps(function)
    def remembering(frame: pl.DataFrame) -> Result:
        nonlocal last
        seen = last
        if not (seen and seen[0].equals(frame)):
            last = seen = frame, function(frame)
        return seen[1]

    return remembering
