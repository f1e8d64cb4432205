"""A site that builds on an earlier analysis, as under `serve`, equals one made from scratch."""

import shutil

import pytest

from opsatlas.loading.atlas import load_atlas
from opsatlas.render.draft import render_site
from opsatlas.render.page import Context
from opsatlas.sources import open_source
from tests.real_tables import read_atlas
from tests.support import SAMPLE

EDITS = {
    "verdicts": lambda text: text.replace('"1","yes"', '"0","no"', 60),
    "a key": lambda text: text.replace(",v=", ",view="),
    "the order": lambda text: "".join([(lines := text.splitlines(True))[0], *lines[:0:-1]]),
    "a row less": lambda text: "".join([(lines := text.splitlines(True))[0], *lines[2:]]),
}


@pytest.mark.parametrize("edit", EDITS)
def test_a_rebuild_equals_a_first_build(tmp_path, edit):
    tables = shutil.copytree(SAMPLE, tmp_path / "tables")
    table = tables / "Vulkan.csv"
    table.write_text(EDITS[edit](table.read_text()))
    first, again = (load_atlas(open_source(str(tables))) for _ in range(2))
    again.earlier = read_atlas(SAMPLE).analysed
    assert render_site(Context(again), None).files == render_site(Context(first), None).files
    assert (again.results.cases is again.earlier.results.cases) == (edit == "verdicts")
