"""The worker's side: doing each job that arrives on standard input."""

import contextlib
import gc
import logging
import pickle
import sys
from collections.abc import Iterable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from itertools import batched
from typing import Any

from opsatlas.analysis.atlas import Analysed
from opsatlas.errors import InputError
from opsatlas.loading.atlas import load_atlas
from opsatlas.loading.warnings import log_warnings
from opsatlas.render.blocks import set_aside
from opsatlas.render.draft import Draft
from opsatlas.render.page import Context
from opsatlas.render.site import write_files
from opsatlas.tables.collection import Remembered
from opsatlas.worker.messages import Blocks, Destination, Done, Job, Logged, Outline

_PAGES_A_BATCH = 50


def main() -> None:
    """Work until the last job is done, or nobody is left to answer to."""
    logging.root.addHandler(_Forwarder())
    renderer = _Renderer()
    with contextlib.suppress(EOFError, BrokenPipeError):
        try:
            while True:
                job: Job = _receive()
                renderer.run(job)
                if job.is_last:
                    break
                gc.collect()
        except (InputError, OSError) as error:
            _send(InputError(str(error)))
    # Python looks for cycles on its way out, except among frozen objects.
    gc.freeze()


@dataclass
class _Renderer:
    """Keeps the tables and their analysis from one job to the next."""

    tables: Remembered = field(default_factory=dict)
    analysed: Analysed | None = None

    def run(self, job: Job) -> None:
        remembered = None if job.is_last else self.tables
        atlas = load_atlas(
            job.source, history=job.history, repo_url=job.repo_url, remembered=remembered
        )
        atlas.earlier = self.analysed
        log_warnings(atlas, job.source)
        context = Context(atlas, job.directory_urls, job.site_url)
        draft = Draft(context, job.overrides, hide_sidebar=job.hide_sidebar)
        _deliver(draft, job)
        self.analysed = atlas.analysed


def _deliver(draft: Draft, job: Job) -> None:
    pages: Iterable[tuple[str, str]]
    outlined: Iterable[tuple[str, str]]
    if job.overrides:
        # A user's template may fail anywhere, and that must show before the old site is emptied.
        _ = draft.data_files
        pages = outlined = list(draft.pages())
    else:
        pages, outlined = draft.pages(), draft.pages(with_blocks=False)
    frames = {path: set_aside(text)[0] for path, text in outlined}
    _send(Outline(draft.site, frames, draft.data_paths))
    # MkDocs takes each batch when it needs it, and we do not wait for that.
    with ThreadPoolExecutor(1) as sending:
        for batch in batched(pages, _PAGES_A_BATCH, strict=False):
            sending.submit(_send, Blocks({path: set_aside(text)[1] for path, text in batch}))
        destination: Destination = _receive()
        write_files(draft.data_files, destination.folder)
    _send(Done({} if job.is_last else draft.data_files))


class _Forwarder(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        _send(Logged(record.levelno, record.getMessage()))


def _send(answer: object) -> None:
    sys.stdout.buffer.write(pickle.dumps(answer))
    sys.stdout.buffer.flush()


def _receive() -> Any:
    return pickle.load(sys.stdin.buffer)
