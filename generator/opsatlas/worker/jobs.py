"""The worker's side: doing each job that arrives on standard input."""

import contextlib
import gc
import logging
import os
import pickle
import signal
import sys
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from functools import cache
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


def main() -> None:
    """Work until the last job is done, or nobody is left to answer to."""
    # Ctrl+C reaches the process that started us too, and that one ends us.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    # Nearly all that a job makes lives until its end, so cycles are looked for between jobs.
    gc.disable()
    logging.root.addHandler(_Forwarder())
    renderer = _Renderer()
    with contextlib.suppress(EOFError, BrokenPipeError):
        try:
            while not (job := _receive()).is_last:
                renderer.run(job)
                gc.collect()
            renderer.run(job)
        except (InputError, OSError) as error:
            _send(InputError(str(error)))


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
    data_files, pages = cache(draft.data_files), draft.pages()
    if job.overrides:
        # A user's template may fail anywhere, and that must show before the old site is emptied.
        outlined = pages = list(pages)
        data_files()
    else:
        outlined = draft.pages(with_blocks=False)
    frames = {path: set_aside(text)[0] for path, text in outlined}
    _send(Outline(draft.site, frames, draft.data_paths))
    # One thread waits for Polars and the other for MkDocs, while this one renders.
    with ThreadPoolExecutor(1) as making, ThreadPoolExecutor(1) as sending:
        data = making.submit(data_files)
        for batch in batched(pages, int(os.environ.get("BA", 50)), strict=False):
            sending.submit(_send, Blocks({path: set_aside(text)[1] for path, text in batch}))
        destination: Destination = _receive()
        write_files(data.result(), destination.folder)
    _send(Done({} if job.is_last else data.result()))


class _Forwarder(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        _send(Logged(record.levelno, record.getMessage()))


def _send(answer: object) -> None:
    sys.stdout.buffer.write(pickle.dumps(answer))
    sys.stdout.buffer.flush()


def _receive() -> Any:
    return pickle.load(sys.stdin.buffer)
