"""The command line. Each command imports only what it needs, when it runs."""

import argparse
import gc
import importlib
import io
import logging
import os
import re
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import NoReturn

from opsatlas import __version__, progress
from opsatlas.errors import InputError

_SOURCE_HELP = (
    "a table, a folder of tables, a checkout that has docs/ops, or a git URL or bundle; "
    "#REV after it picks a revision"
)
_COMMANDS = {
    "build": (
        "build the site",
        "opsatlas build ~/llama.cpp -d site",
        "opsatlas build docs/ops --site-url https://example.org/ops/",
    ),
    "serve": (
        "serve the site, and rebuild it when a table changes",
        "opsatlas serve",
        "opsatlas serve https://github.com/ggml-org/llama.cpp",
    ),
    "export": (
        "write a project that MkDocs or Zensical builds without the plugin",
        "opsatlas export -d project",
    ),
    "table": (
        "print the one-table summary in Markdown",
        "opsatlas table",
        "opsatlas table --upstream --update docs/ops.md --check",
    ),
    "diff": (
        "say which cases a change gained and lost",
        "opsatlas diff '.#origin/main' .",
        "opsatlas diff old/CUDA.csv new/CUDA.csv --format markdown",
    ),
    "check": (
        "list what is odd in the tables",
        "opsatlas check",
        "opsatlas check CUDA.csv --strict",
    ),
}


def make_parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="opsatlas",
        description="Which ops each ggml backend accepts, from test-backend-ops tables.",
        epilog=_examples([examples[0] for _, *examples in _COMMANDS.values()])
        + "\n\nexit status: 0 fine, 1 a check failed, 2 bad input or usage",
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    parser.add_argument("--version", action="version", version=f"opsatlas {__version__}")
    subparsers = parser.add_subparsers(dest="command", required=True, metavar="COMMAND")
    build, serve, export, table, diff, check = (
        subparsers.add_parser(
            name,
            help=summary,
            description=f"{summary[0].upper()}{summary[1:]}.",
            epilog=_examples(examples),
            formatter_class=parser.formatter_class,
        )
        for name, (summary, *examples) in _COMMANDS.items()
    )
    for command in (build, serve, export, table, check):
        command.add_argument(
            "source",
            nargs="?",
            default="docs/ops",
            metavar="SOURCE",
            help=f"{_SOURCE_HELP} (default: docs/ops)",
        )
    build.add_argument(
        "-d",
        "--site-dir",
        type=Path,
        default=Path("site"),
        metavar="DIR",
        help="where to write (default: site)",
    )
    export.add_argument(
        "-d", "--project-dir", type=Path, required=True, metavar="DIR", help="where to write"
    )
    serve.add_argument(
        "-a",
        "--dev-addr",
        type=_address,
        default="127.0.0.1:8000",
        metavar="HOST:PORT",
        help="where to listen (default: %(default)s)",
    )
    for command in (build, export, table, diff):
        command.add_argument(
            "--site-url",
            type=_site_url,
            default="",
            metavar="URL",
            help="the address of the published site",
        )
    for command in (build, serve, export):
        command.add_argument(
            "--no-history",
            dest="history",
            action="store_false",
            help="leave out what each commit changed",
        )
        command.add_argument(
            "--repo-url",
            metavar="URL",
            help="where commits and PRs link to (default: the source's origin)",
        )
        command.add_argument(
            "--templates",
            type=_folder,
            metavar="DIR",
            help="templates that replace the built-in ones",
        )
    table.add_argument(
        "--upstream", action="store_true", help="print llama.cpp's own table, byte for byte"
    )
    table.add_argument(
        "--update",
        type=Path,
        metavar="FILE",
        help="rewrite the table in FILE instead of printing it",
    )
    table.add_argument(
        "--check",
        action="store_true",
        help="with --update: write nothing, and exit 1 with any difference",
    )
    diff.add_argument("old", metavar="OLD", help=_SOURCE_HELP)
    diff.add_argument("new", metavar="NEW", help="likewise")
    diff.add_argument(
        "--format", choices=("text", "markdown", "json"), default="text", help="default: text"
    )
    diff.add_argument(
        "--fail-on-loss",
        action="store_true",
        help="exit 1 if cases, a supported op or a backend are lost",
    )
    check.add_argument(
        "--strict", action="store_true", help="exit 1 on findings that cast doubt on a table"
    )
    return parser


def main(arguments: Sequence[str] | None = None) -> int:
    options = vars(make_parser().parse_args(arguments))
    command = importlib.import_module(f"opsatlas.commands.{options.pop('command')}")
    try:
        return int(command.run(**options))
    except BrokenPipeError:
        raise
    except (InputError, OSError) as error:
        progress.status()
        for line in str(error).splitlines():
            print(f"error: {line}", file=sys.stderr)
        return 2


def run() -> NoReturn:
    """The process around `main`."""
    # A build makes few cycles, and looking for them costs a tenth of its time.
    gc.set_threshold(200_000)
    logging.basicConfig(format="%(message)s")
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8", errors="replace", newline="\n")
    try:
        status = main()
        sys.stdout.flush()
    except KeyboardInterrupt:
        status = 130
    except BrokenPipeError:
        status = 141
    # Freeing every object one by one would take longer than some commands do.
    os._exit(status)


def _examples(commands: Sequence[str]) -> str:
    return "examples:\n" + "\n".join(f"  {command}" for command in commands)


def _site_url(text: str) -> str:
    if text and not re.fullmatch(r"https?://(?:[\w.-]+|\[::1\])(?::\d+)?(?:/[\w./~%+-]*)?", text):
        raise argparse.ArgumentTypeError("give an address such as https://example.org/ops/")
    return text and text.rstrip("/") + "/"


def _address(text: str) -> str:
    port = text.rpartition(":")[2]
    if not (port.isdecimal() and int(port) < 2**16):
        raise argparse.ArgumentTypeError("give an address such as 127.0.0.1:8000")
    return text


def _folder(text: str) -> Path:
    if not Path(text).is_dir():
        raise argparse.ArgumentTypeError(f"{text} is not a folder")
    return Path(text).resolve()
