"""Starting the worker, talking to it, and ending it. Messages travel pickled, through pipes."""

import contextlib
import logging
import pickle
import subprocess
import sys
from typing import Any, Self

from opsatlas.errors import InputError
lazy from opsatlas.worker.messages import Logged

log = logging.getLogger(__name__)

# The worker gets our path. Its own would start with the current folder, which may be a stranger's.
_PROGRAM = "import sys; sys.path[:] = sys.argv[1:]; from opsatlas.worker.jobs import main; main()"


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
            command = [sys.executable, "-c", _PROGRAM, *sys.path]
            self._process = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE)

    def stop(self) -> None:
        """End it, whatever it is doing."""
        if process := self._process:
            self._process = None
            with contextlib.suppress(OSError), process:
                process.kill()

    def send(self, message: object) -> None:
        """If the worker has died, this does nothing, and `receive` will say so."""
        assert self._process and self._process.stdin
        with contextlib.suppress(OSError):
            pickle.dump(message, self._process.stdin)
            self._process.stdin.flush()

    def receive(self) -> Any:
        """Wait for the next answer. The worker's warnings and errors become our own."""
        assert self._process and self._process.stdout
        try:
            while isinstance(answer := pickle.load(self._process.stdout), Logged):
                log.log(answer.level, "%s", answer.text)
        except EOFError, pickle.UnpicklingError:
            raise InputError(
                f"The process that renders the pages ended with status {self._process.wait()}. "
                "If it left no message, the system may have run out of memory."
            ) from None
        if isinstance(answer, InputError):
            raise answer
        return answer
