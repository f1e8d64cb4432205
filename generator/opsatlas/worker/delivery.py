"""The plugin's side of one job."""

from functools import cached_property
from pathlib import Path

from opsatlas.render.site import write_files
from opsatlas.worker.messages import Blocks, Destination, Done, Outline
from opsatlas.worker.process import Worker


class Delivery:
    """Collects the answers to a job as they are needed. A finished one can fill another site."""

    def __init__(self, worker: Worker) -> None:
        self._worker = worker
        self._blocks: dict[str, list[str]] = {}
        self._done: Done | None = None

    @cached_property
    def outline(self) -> Outline:
        """Wait for the first answer. Bad input ends a job before it."""
        outline: Outline = self._worker.receive()
        return outline

    def write_data_files(self, folder: Path) -> None:
        """Have them written. They are only sure to be there after `finish`."""
        if self._done:
            write_files(self._done.data_files, folder)
        else:
            self._worker.send(Destination(folder))

    def blocks_of(self, path: str) -> list[str]:
        """Wait for a page's blocks."""
        while path not in self._blocks:
            self._receive()
        return self._blocks[path]

    def finish(self) -> None:
        """Wait for the end of the job."""
        while not self._done:
            self._receive()

    def _receive(self) -> None:
        answer: Blocks | Done = self._worker.receive()
        if isinstance(answer, Blocks):
            self._blocks |= answer.by_path
        else:
            self._done = answer
