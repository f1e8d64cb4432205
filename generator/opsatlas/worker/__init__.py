"""A second process, which reads the tables and renders the pages while MkDocs does its own part.

A job is answered in the three parts of a `Draft`, each as soon as it is made: the site with
placeholders, which is all that MkDocs needs to start; the pages' blocks; and the large files. Jobs
and answers travel pickled, through pipes.
"""

import contextlib
import logging
import pickle
import subprocess
import sys
from collections.abc import Callable
from functools import cached_property
from pathlib import Path
from typing import Any, NamedTuple, Self

from opsatlas.errors import InputError
lazy from opsatlas.render.site import Site
lazy from opsatlas.sources.model import Source

log = logging.getLogger(__name__)

# The worker gets our path. Its own would start with the current folder, which may be a stranger's.
_PROGRAM = "import sys; sys.path[:] = sys.argv[1:]; from opsatlas.worker.jobs import main; main()"
_ANSWERS = 3

Blocks = dict[str, list[str]]
"""By the path of their page."""


class Job(NamedTuple):
    """What to render, and how."""

    source: Source
    history: bool
    repo_url: str | None
    overrides: Path | None
    directory_urls: bool
    site_url: str
    hide_sidebar: bool
    is_last: bool
    """No job will follow, so the worker keeps nothing and ends with this one."""


class Logged(NamedTuple):
    """A message that the worker logged."""

    level: int
    text: str


class Result:
    """The answers to one job. The later ones are waited for only when they are asked for."""

    def __init__(self, receive: Callable[[], Any]) -> None:
        self._receive = receive
        self.site: Site = receive()

    @cached_property
    def blocks(self) -> Blocks:
        """The HTML for the pages' placeholders."""
        blocks: Blocks = self._receive()
        return blocks

    @cached_property
    def large_files(self) -> dict[str, bytes]:
        """The contents of the files that `site` has empty."""
        _ = self.blocks  # They come first.
        files: dict[str, bytes] = self._receive()
        return files


class Worker:
    """Does one job at a time. A process that has ended is replaced at the next job."""

    def __init__(self) -> None:
        self._process: subprocess.Popen[bytes] | None = None
        self._answers_due = 0

    def __enter__(self) -> Self:
        self.start()
        return self

    def __exit__(self, *_: object) -> None:
        self.stop()

    def start(self) -> None:
        """Have a process ready for a job. A new one loads its libraries in the meantime."""
        # It is in the middle of a job if MkDocs failed before it needed the blocks.
        if self._process and (self._answers_due or self._process.poll() is not None):
            self.stop()
        self._process = self._process or subprocess.Popen(
            [sys.executable, "-c", _PROGRAM, *sys.path],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
        )

    def submit(self, job: Job) -> None:
        """Begin a job."""
        self.start()
        assert self._process and self._process.stdin
        self._answers_due = _ANSWERS
        # If the process has just died, `result` will say so.
        with contextlib.suppress(OSError):
            pickle.dump(job, self._process.stdin)
            self._process.stdin.flush()

    def result(self) -> Result:
        """Wait for the site."""
        return Result(self._receive)

    def stop(self) -> None:
        """End the process, whatever it is doing."""
        if process := self._process:
            self._process, self._answers_due = None, 0
            with contextlib.suppress(OSError), process:
                process.kill()

    def _receive(self) -> Any:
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
            self._answers_due = 0
            raise answer
        self._answers_due -= 1
        return answer
