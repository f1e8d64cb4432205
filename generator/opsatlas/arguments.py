"""The commands and their options."""

import argparse
import re
from collections.abc import Callable
from pathlib import Path

from opsatlas import __version__

Parser = argparse.ArgumentParser

_SOURCE_HELP = (
    "a table or a log, a folder of them, a checkout that has docs/ops, a git URL or bundle, or - "
    "for standard input; #REV after it picks a revision"
)


def make_parser() -> Parser:
    """The parser of the whole command line."""
    parser = Parser(
        prog="opsatlas",
        description="Which ops and models each ggml backend runs, from test-backend-ops tables.",
        epilog=_examples([examples[0] for _, _, *examples in _COMMANDS.values()])
        + "\n\nexit status: 0 fine, 1 a check failed, 2 bad input or usage",
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    parser.add_argument("--version", action="version", version=f"opsatlas {__version__}")
    subparsers = parser.add_subparsers(dest="command", required=True, metavar="COMMAND")
    for name, (add_options, summary, *examples) in _COMMANDS.items():
        command = subparsers.add_parser(
            name,
            help=summary,
            description=f"{summary[0].upper()}{summary[1:]}.",
            epilog=_examples(examples),
            formatter_class=parser.formatter_class,
        )
        add_options(command)
    return parser


def _model(command: Parser) -> None:
    command.add_argument("model", metavar="MODEL", help="a model's id, or its graph's table")
    _add_source(command)
    command.add_argument(
        "--quant", help="the quantisation, as files are named (default: Q4_K_M, or a graph's own)"
    )
    command.add_argument("--cache", help="the KV cache's type (default: f16, or a graph's own)")
    _add_names(command, "--backend")
    _add_format(command)


def _show(command: Parser) -> None:
    _add_source(command)
    _add_names(command, "--op", "--backend")
    command.add_argument(
        "--where",
        action="append",
        default=[],
        type=_condition,
        metavar="KEY=VALUE",
        help="count only cases with this value; repeat a key for any of several values",
    )
    command.add_argument(
        "--status",
        type=str.lower,
        choices=("full", "partial", "none", "unprobed", "failing"),
        help="only cells with this status",
    )
    _add_format(command)


def _diff(command: Parser) -> None:
    command.add_argument("old", metavar="OLD", help=_SOURCE_HELP)
    command.add_argument("new", metavar="NEW", help="likewise")
    _add_names(command, "--op", "--backend")
    _add_format(command)
    _add_site_url(command)
    command.add_argument(
        "--fail-on-loss",
        action="store_true",
        help="exit 1 if support is lost, or a case starts to compute a wrong result",
    )
    command.add_argument(
        "--allow",
        action="append",
        default=[],
        type=_allowance,
        metavar="BACKEND:OP",
        help="accept a loss; * stands for any backend or op; may be repeated",
    )


def _build(command: Parser) -> None:
    _add_site_options(command)
    _add_site_url(command)
    command.add_argument(
        "-d",
        "--site-dir",
        type=Path,
        default=Path("site"),
        metavar="DIR",
        help="where to write (default: site)",
    )


def _serve(command: Parser) -> None:
    _add_site_options(command)
    command.add_argument(
        "-a",
        "--dev-addr",
        type=_address,
        default="127.0.0.1:8000",
        metavar="HOST:PORT",
        help="where to listen (default: %(default)s)",
    )


def _export(command: Parser) -> None:
    _add_site_options(command)
    _add_site_url(command)
    command.add_argument(
        "-d", "--project-dir", type=Path, required=True, metavar="DIR", help="where to write"
    )


def _table(command: Parser) -> None:
    _add_source(command)
    _add_site_url(command)
    command.add_argument(
        "--upstream", action="store_true", help="print llama.cpp's own table, byte for byte"
    )
    command.add_argument(
        "--update",
        type=Path,
        metavar="FILE",
        help="rewrite the table in FILE instead of printing it",
    )
    command.add_argument(
        "--check",
        action="store_true",
        help="with --update: write nothing, and exit 1 with any difference",
    )


def _check(command: Parser) -> None:
    _add_source(command)
    command.add_argument(
        "--strict", action="store_true", help="exit 1 on findings that cast doubt on a table"
    )


_COMMANDS: dict[str, tuple[Callable[[Parser], None], str, str, str]] = {
    "model": (
        _model,
        "say whether a model runs on each backend",
        "opsatlas model qwen3-8b --quant Q4_0 --cache q8_0",
        "opsatlas model my-graph.csv ~/llama.cpp",
    ),
    "show": (
        _show,
        "say which cases a backend accepts or fails, and why",
        "opsatlas show --op MUL_MAT --where type_a=q4_K",
        "opsatlas show run.log --status failing",
    ),
    "diff": (
        _diff,
        "say which models and cases a change gained and lost",
        "opsatlas diff '.#origin/main' .",
        "opsatlas diff docs/ops new/CUDA.csv --op MUL_MAT",
    ),
    "build": (
        _build,
        "build the site",
        "opsatlas build ~/llama.cpp -d site",
        "opsatlas build docs/ops --site-url https://example.org/ops/",
    ),
    "serve": (
        _serve,
        "serve the site, and rebuild it when a table changes",
        "opsatlas serve",
        "opsatlas serve https://github.com/ggml-org/llama.cpp",
    ),
    "export": (
        _export,
        "write a project that MkDocs or Zensical builds without the plugin",
        "opsatlas export -d project",
        "opsatlas export ~/llama.cpp -d project --title 'Our backends'",
    ),
    "table": (
        _table,
        "print the one-table summary in Markdown",
        "opsatlas table",
        "opsatlas table --upstream --update docs/ops.md --check",
    ),
    "check": (
        _check,
        "list what is odd in the tables",
        "opsatlas check",
        "opsatlas check CUDA.csv --strict",
    ),
}
"""For each command: what adds its options, its summary, and two examples."""


def _add_source(command: Parser) -> None:
    command.add_argument(
        "source",
        nargs="?",
        default="docs/ops",
        metavar="SOURCE",
        help=f"{_SOURCE_HELP} (default: docs/ops)",
    )


def _add_names(command: Parser, *options: str) -> None:
    for option in options:
        command.add_argument(
            option,
            action="append",
            default=[],
            help=f"only this {option.removeprefix('--')}, in any letter case; may be repeated",
        )


def _add_format(command: Parser) -> None:
    command.add_argument(
        "--format",
        type=str.lower,
        choices=("text", "markdown", "json"),
        default="text",
        help="default: text",
    )


def _add_site_url(command: Parser) -> None:
    command.add_argument(
        "--site-url",
        type=_site_url,
        default="",
        metavar="URL",
        help="the address of the published site",
    )


def _add_site_options(command: Parser) -> None:
    _add_source(command)
    command.add_argument("--title", help="the site's name (default: opsatlas)")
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
        "--templates", type=_folder, metavar="DIR", help="templates that replace the built-in ones"
    )


def _examples(commands: list[str]) -> str:
    return "examples:\n" + "\n".join(f"  {command}" for command in commands)


def _condition(text: str) -> tuple[str, str]:
    key, equals, value = text.partition("=")
    if not (key.strip() and equals):
        raise argparse.ArgumentTypeError("give a parameter and its value, such as type_a=q4_K")
    return key.strip(), value.replace(" ", "")


def _allowance(text: str) -> tuple[str, str]:
    backend, _, op = (part.strip() for part in text.rpartition(":"))
    if not (backend and op):
        raise argparse.ArgumentTypeError("give a backend and an op, such as CUDA:MUL_MAT")
    return backend, op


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
