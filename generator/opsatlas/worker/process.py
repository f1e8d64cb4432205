"""Starting the worker, talking to it, and ending it. Messages travel pickled, through pipes."""

import contextlib
import logging
import pickle
import subprocess
import sys
from typing import IO, Any, Self, cast

from opsatlas.errors import InputError
lazy from opsatlas.worker.messages import Logged

log = logging.getLogger(__name__)

_PROGRAM = """
import sys
# We must load the same code as the process that started us.
sys.path[:] = sys.argv[1:]
import gc, signal
# Nearly all that a job makes lives until its end, so cycles are looked for only between jobs.
gc.disable()
# Ctrl+C reaches us too, and should end us without a traceback.
signal.signal(signal.SIGINT, signal.SIG_DFL)
from opsatlas.worker.jobs import main
main()
"""


class Worker:
    """The process, which is replaced by a new one whenever it is needed and has ended."""

    def __init__(self) -> None:
        self._process: subprocess.Popen[bytes] | None = None

    def __enter__(self) -> Self:
        self.start()
        return self

    def __exit__(self, *_: object) -> None:
        self.stop()

    def start(self) -> None:
        """Make sure that it runs. A new one loads its libraries while we go on."""
        if not self._process or self._process.poll() is not None:
            self.stop()
            # Without -P, modules in the current folder would be loaded. It may be a stranger's.
            command = [sys.executable, "-P", "-c", _PROGRAM, *sys.path]
            self._process = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE)
            self._jobs = cast("IO[bytes]", self._process.stdin)
            self._answers = cast("IO[bytes]", self._process.stdout)

    def stop(self) -> None:
        """End it, whatever it is doing."""
        if self._process:
            self._process.kill()
            self._wait()

    def send(self, message: object) -> None:
        """If the worker has died, this does nothing, and `receive` will say so."""
        with contextlib.suppress(OSError):
            pickle.dump(message, self._jobs)
            self._jobs.flush()

    def receive(self) -> Any:
        """Wait for the next answer. The worker's warnings and errors become our own."""
        try:
            while isinstance(answer := pickle.load(self._answers), Logged):
                log.log(answer.level, "%s", answer.text)
        except EOFError, pickle.UnpicklingError:
            raise InputError(
                f"The process that renders the pages ended early, with status {self._wait()}. "
                "If it left no message, the system may have run out of memory."
            ) from None
        if isinstance(answer, InputError):
            raise answer
        return answer

    def _wait(self) -> int:
        """Close the pipes, which ends a worker that still runs, and return its exit status."""
        process, self._process = self._process, None
        assert process
        for pipe in (self._answers, self._jobs):
            with contextlib.suppress(OSError):
                pipe.close()
        return process.wait()
