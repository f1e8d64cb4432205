"""Making tables and repositories, and running opsatlas on them."""

import contextlib
import csv
import gzip
import io
import json
import os
import subprocess
import sys
from pathlib import Path
from typing import NamedTuple

import pytest

from opsatlas.cli import main

ROOT = Path(__file__).parent.parent
DATA = ROOT / "tests" / "data"
SAMPLE = ROOT / "docs" / "ops"
HEADER = [
    "backend_name",
    "op_name",
    "op_params",
    "test_mode",
    "supported",
    "error_message",
    "backend_reg_name",
]


def row(op, params, accepted, backend="CUDA", device=None):
    verdict = ["1", "yes"] if accepted else ["0", "no"]
    return [device or f"{backend}0", op, params, "support", *verdict, backend]


def csv_text(rows, header=HEADER, **dialect):
    text = io.StringIO()
    options = {"quoting": csv.QUOTE_ALL, "lineterminator": "\n"} | dialect
    csv.writer(text, **options).writerows([header, *rows])
    return text.getvalue()


def write_tables(folder, **tables):
    folder.mkdir(parents=True, exist_ok=True)
    for name, rows in tables.items():
        (folder / f"{name}.csv").write_text(rows if isinstance(rows, str) else csv_text(rows))
    return folder


def silu(*accepted, backend="CUDA"):
    """SILU with v=0, v=1 and so on."""
    return [row("SILU", f"type=f32,v={v}", ok, backend) for v, ok in enumerate(accepted)]


class Result(NamedTuple):
    status: int
    out: str
    err: str


def cli(*arguments):
    out, err = io.StringIO(), io.StringIO()
    with contextlib.redirect_stdout(out), contextlib.redirect_stderr(err):
        status = main([str(argument) for argument in arguments])
    return Result(status, out.getvalue(), err.getvalue())


def process(*arguments, module="opsatlas", env=None, **options):
    done = subprocess.run(
        [sys.executable, "-m", module, *map(str, arguments)],
        capture_output=True,
        encoding="utf-8",
        env=os.environ | (env or {}),
        **options,
    )
    return Result(done.returncode, done.stdout, done.stderr)


def build(source, folder, *options):
    result = cli("build", source, "-d", folder, *options)
    assert result.status == 0, result.err
    return folder


def export(source, folder, *options):
    """The pages as Markdown, which is quicker than a build."""
    result = cli("export", source, "-d", folder, *options)
    assert result.status == 0, result.err
    return folder / "docs"


def api(site, name):
    return json.loads((site / "api" / f"{name}.json").read_text())


def contents(folder):
    return {str(p.relative_to(folder)): p.read_bytes() for p in folder.rglob("*") if p.is_file()}


def gzipped_size(site, page, data):
    """The bytes of a page with its data file and all our styles and scripts, without the theme."""
    assets = site / "assets/opsatlas"
    files = [site / page / "index.html", assets / f"data/{data}.json", *assets.glob("*.*")]
    return sum(len(gzip.compress(file.read_bytes())) for file in files)


def unavailable(reason):
    """Skip, except where everything is supposed to be installed."""
    (pytest.fail if os.environ.get("OPSATLAS_NO_SKIPS") else pytest.skip)(reason)


class Repo:
    def __init__(self, path):
        self.path = path
        self.tables = path / "docs" / "ops"
        self.tables.mkdir(parents=True)
        self.git("init", "-q", "-b", "main")
        self.git("config", "uploadpack.allowFilter", "true")

    def git(self, *arguments, date="2026-01-01"):
        stamp = f"{date}T12:00:00+00:00"
        identity = ["-c", "user.name=Test", "-c", "user.email=test@example.invalid"]
        return subprocess.run(
            ["git", "-C", self.path, *identity, "-c", "commit.gpgsign=false", *map(str, arguments)],
            env=os.environ | {"GIT_AUTHOR_DATE": stamp, "GIT_COMMITTER_DATE": stamp},
            check=True,
            capture_output=True,
            text=True,
        ).stdout.strip()

    def commit(self, date, subject="Update", **tables):
        write_tables(self.tables, **tables)
        self.git("add", "-A")
        self.git("commit", "-q", "-m", subject, date=date)
        return self.git("rev-parse", "HEAD")


def dates(source, folder):
    """Each backend's date in summary.json."""
    return {
        name: b["updated"] for name, b in api(export(source, folder), "summary")["backends"].items()
    }


def marks(result):
    """The last row of what `opsatlas table` printed, without its op."""
    assert result.status == 0, result.err
    return result.out.splitlines()[-1].split("|", 2)[2].replace(" ", "")
