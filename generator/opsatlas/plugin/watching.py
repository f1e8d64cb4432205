"""Noticing changes under `serve`.

MkDocs's observer gives up on a folder that has been away, as in a change of branch, and cannot see
a commit. So we look at the source ourselves, and report to the server as that observer would.
"""

import threading
from collections.abc import Callable
from pathlib import Path

from mkdocs.livereload import LiveReloadServer
from watchdog.events import FileModifiedEvent, FileSystemEventHandler

from opsatlas.errors import InputError
from opsatlas.render.template_files import BUILT_IN
from opsatlas.sources.model import Source

_SECONDS_BETWEEN_LOOKS = 0.2
# The server lists this among the paths that it watches.
_NAME = "the tables and templates of opsatlas"


class Watcher:
    """Follows a source and the templates on a thread of its own."""

    def __init__(self, reopen: Callable[[], Source], built: Source, overrides: Path | None) -> None:
        # A remote is fetched once, and a pipe can be read only once.
        self._reopen = reopen if built.folder else lambda: built
        self._templates = [folder for folder in (overrides, BUILT_IN) if folder]
        self._seen = self._state(lambda: built)
        self._stopped = threading.Event()

    def start(self, server: LiveReloadServer) -> None:
        """Have the server rebuild on each change."""
        # `watch` hands the observer a handler, which is the only way to ask for a rebuild.
        theirs, server.observer = server.observer, self  # type: ignore[assignment]
        server.watch(_NAME)
        server.observer = theirs

    def schedule(self, handler: FileSystemEventHandler, *_: object, **__: object) -> None:
        """Start looking."""
        threading.Thread(target=self._watch, args=[handler], daemon=True).start()

    def stop(self) -> None:
        """Stop looking."""
        self._stopped.set()

    def _watch(self, handler: FileSystemEventHandler) -> None:
        while not self._stopped.wait(_SECONDS_BETWEEN_LOOKS):
            if (state := self._state(self._reopen)) != self._seen:
                self._seen = state
                handler.dispatch(FileModifiedEvent(_NAME))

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
