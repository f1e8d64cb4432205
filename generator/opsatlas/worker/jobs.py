"""The worker's side: doing each job that arrives on standard input."""

import contextlib
import gc
import logging
import os
import pickle
import signal
import sys
from collections.abc import Iterator
from dataclasses import dataclass, field

from opsatlas.analysis.atlas import Analysed
from opsatlas.errors import InputError
from opsatlas.loading.atlas import load_atlas
from opsatlas.loading.warnings import log_warnings
from opsatlas.render.blocks import set_aside
from opsatlas.render.draft import Draft
from opsatlas.render.page import Context
from opsatlas.render.site import Site
from opsatlas.tables.collection import Remembered
from opsatlas.worker import Blocks, Job, Logged


def main() -> None:
    """Work until the last job is done, or nobody is left to answer to."""
    # Ctrl+C reaches the process that started us too, and that one ends us.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    # Nearly all that a job makes lives until its end, so cycles are looked for between jobs.
    gc.disable()
    logging.root.addHandler(_Forwarder())
    renderer = _Renderer()
    with contextlib.suppress(EOFError, BrokenPipeError):
        while True:
            job: Job = pickle.load(sys.stdin.buffer)
            try:
                for answer in renderer.answers(job):
                    _send(answer)
            except (InputError, OSError) as error:
                _send(InputError(str(error)))
            if job.is_last:
                break
            gc.collect()
    os._exit(0)


@dataclass
class _Renderer:
    """Keeps the tables and their analysis from one job to the next."""

    tables: Remembered = field(default_factory=dict)
    analysed: Analysed | None = None

    def answers(self, job: Job) -> Iterator[Site | Blocks | dict[str, bytes]]:
        atlas = load_atlas(
            job.source,
            history=job.history,
            repo_url=job.repo_url,
            remembered=None if job.is_last else self.tables,
        )
        atlas.earlier = self.analysed
        log_warnings(atlas, job.source)
        context = Context(atlas, job.directory_urls, job.site_url)
        draft = Draft(context, job.overrides, hide_sidebar=job.hide_sidebar)
        # A user's template may fail in a block, and that must show before the old site is emptied.
        is_whole = bool(job.overrides)
        pages = draft.pages(with_blocks=is_whole)
        draft.site.files |= {path: set_aside(text)[0] for path, text in pages.items()}
        yield draft.site
        pages = pages if is_whole else draft.pages()
        yield {path: set_aside(text)[1] for path, text in pages.items()}
        yield draft.large_files()
        self.analysed = atlas.analysed


class _Forwarder(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        _send(Logged(record.levelno, record.getMessage()))


def _send(answer: object) -> None:
    sys.stdout.buffer.write(pickle.dumps(answer))
    sys.stdout.buffer.flush()
