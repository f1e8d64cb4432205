"""The command line's process. Each command imports only what it needs, when it runs."""

import contextlib
import gc
import importlib
import io
import logging
import sys
from collections.abc import Iterator, Sequence
from typing import NoReturn

from opsatlas import progress
from opsatlas.arguments import make_parser
from opsatlas.errors import InputError

_BAD_INPUT, _INTERRUPTED, _BROKEN_PIPE = 2, 130, 141


def main(arguments: Sequence[str] | None = None) -> int:
    """Run one command, and return its exit status."""
    options = vars(make_parser().parse_args(arguments))
    command = importlib.import_module(f"opsatlas.commands.{options.pop('command')}")
    try:
        with _logging_to_stderr():
            return int(command.run(**options))
    except BrokenPipeError:
        raise
    except (InputError, OSError) as error:
        progress.status()
        for line in str(error).splitlines():
            print(f"error: {line}", file=sys.stderr)
        return _BAD_INPUT


def run() -> NoReturn:
    """The entry point: `main`, with the endings that a shell expects."""
    # Nearly all that a command makes lives until it ends, so looking for cycles is wasted time.
    gc.disable()
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8", errors="replace", newline="\n")
    try:
        status = main()
        sys.stdout.flush()
    except KeyboardInterrupt:
        progress.status()
        status = _INTERRUPTED
    except BrokenPipeError:
        # Python would otherwise try again to flush the output on its way out, and complain.
        sys.stdout = io.StringIO()
        status = _BROKEN_PIPE
    # Python looks for cycles once more on its way out, except among frozen objects.
    gc.freeze()
    sys.exit(status)


@contextlib.contextmanager
def _logging_to_stderr() -> Iterator[None]:
    handler = logging.StreamHandler()
    logging.root.addHandler(handler)
    try:
        yield
    finally:
        logging.root.removeHandler(handler)
