"""Noticing changes under `serve`.

MkDocs's watcher gives up on a folder that has been away, as in a change of branch, and cannot see
a commit. So we look at the source ourselves, and touch a file that MkDocs does watch.
"""

import tempfile
import threading
from collections.abc import Callable
from pathlib import Path

from opsatlas.errors import InputError
from opsatlas.render.environment import BUILT_IN
from opsatlas.sources.model import Source

_SECONDS_BETWEEN_LOOKS = 0.2


class Watcher:
    """Follows a source and the templates on a thread of its own."""

    def __init__(self, reopen: Callable[[], Source], built: Source, overrides: Path | None) -> None:
        # A remote is fetched once, and a pipe can be read only once.
        self._reopen = reopen if built.folder else lambda: built
        self._templates = [folder for folder in (overrides, BUILT_IN) if folder]
        self._seen = self._state(lambda: built)
        self._scratch = tempfile.TemporaryDirectory(prefix="opsatlas-")
        self._stopped = threading.Event()
        self._thread = threading.Thread(target=self._watch, daemon=True)

    def start(self) -> str:
        """Start looking, and return the folder in which each change leaves a trace."""
        self._thread.start()
        return self._scratch.name

    def stop(self) -> None:
        """Stop looking, and remove the folder."""
        self._stopped.set()
        self._thread.join()
        self._scratch.cleanup()

    def _watch(self) -> None:
        while not self._stopped.wait(_SECONDS_BETWEEN_LOOKS):
            if (state := self._state(self._reopen)) != self._seen:
                self._seen = state
                Path(self._scratch.name, "changed").touch()

    def _state(self, open_source: Callable[[], Source]) -> object:
        """Something that is equal for two moments only if nothing changed between them."""
        try:
            source = open_source()
            tracking = source.tracking() if source.folder else None
            files = (file for folder in self._templates for file in folder.rglob("[!.]*"))
            stamps = {file: file.stat().st_mtime_ns for file in files if file.is_file()}
        except (InputError, OSError) as error:
            return str(error)
        return source.tables, source.notes, source.passed_over, tracking and tracking.commit, stamps
