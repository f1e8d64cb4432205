"""Plain Python work on a second interpreter, which has a core and a lock of its own.

Arguments and results are pickled, and the function's module must not import Polars, which cannot
be loaded twice in one process.
"""

import pickle
import sys
from collections.abc import Callable, Sequence
from concurrent.futures import InterpreterPoolExecutor

# A new interpreter starts with the default path, on which it may find another copy of us, or none.
_SET_UP = "import sys; sys.path[:] = path"


class SharedWork[Item, Result]:
    """A function of each item. The work starts at once, and `results` helps to finish it."""

    def __init__(self, function: Callable[[Item], Result], items: Sequence[Item]) -> None:
        self._function = function
        pool = InterpreterPoolExecutor(1, initializer=exec, initargs=(_SET_UP, {"path": sys.path}))
        self._tasks = [(item, pool.submit(_call, pickle.dumps((function, item)))) for item in items]
        pool.shutdown(wait=False)

    def results(self) -> list[Result]:
        """In the order of the items."""
        # The other interpreter takes items from the front, so we take them from the back.
        backwards = [
            self._function(item) if future.cancel() else pickle.loads(future.result())
            for item, future in reversed(self._tasks)
        ]
        return backwards[::-1]

    def close(self) -> None:
        """Drop what has not started, since Python would wait for it before it exits."""
        for _, future in self._tasks:
            future.cancel()


def _call(task: bytes) -> bytes:
    # Given anything but bytes, the executor first tries other ways, which doubles the time.
    function, item = pickle.loads(task)
    return pickle.dumps(function(item))
