"""The second process, which renders our pages while MkDocs works."""

import os
import re
import subprocess
import sys

import pytest

from opsatlas.errors import InputError
from opsatlas.worker.process import Worker
from tests.support import DATA, SAMPLE, api, contents, export, process


def test_a_site_holds_all_that_is_exported_in_one_piece(sample_site, tmp_path):
    exported = contents(export(SAMPLE, tmp_path, "--site-url", "https://example.org/atlas/"))
    built = contents(sample_site)
    pages = {path: text for path, text in exported.items() if path.endswith(".md")}
    assert len(pages) > 150
    for path, markdown in pages.items():
        blocks = re.findall(rb"data-search-exclude>(\n.*?</section>)", markdown, re.DOTALL)
        assert all(block in built[path.replace(".md", ".html")] for block in blocks), path
        assert blocks or "guide" in path
    assert [path for path in exported.keys() - pages if exported[path] != built.get(path)] == []


def test_a_table_on_standard_input_reaches_the_worker(tmp_path):
    table = (DATA / "clean.csv").read_text()
    assert process("build", "-", "-d", tmp_path, input=table).status == 0
    assert "ROLL" in api(tmp_path, "summary")["ops"]


def test_modules_in_the_current_folder_are_not_loaded(tmp_path):
    for name in ("signal", "enum", "polars", "opsatlas"):
        (tmp_path / f"{name}.py").write_text("open('loaded', 'w').close()")
    # As with the installed command, -P keeps the folder off the first process's path.
    command = [sys.executable, "-P", "-m", "opsatlas", "build", DATA / "clean.csv"]
    subprocess.run(command, cwd=tmp_path, check=True)
    assert not (tmp_path / "loaded").exists()


class EndsItsReader:
    def __reduce__(self):
        return os._exit, (9,)


def test_a_worker_that_dies_is_reported_and_replaced():
    with Worker() as worker:
        for _ in range(2):
            worker.start()
            worker.send(EndsItsReader())
            with pytest.raises(InputError, match="ended early, with status 9"):
                worker.receive()


def test_only_the_worker_loads_polars(tmp_path):
    script = "import sys, opsatlas.cli; sys.exit(opsatlas.cli.main() or 'polars' in sys.modules)"
    command = [sys.executable, "-c", script, "build", DATA / "clean.csv", "-d", tmp_path]
    assert subprocess.run(command).returncode == 0
