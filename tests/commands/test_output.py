"""Writing into a folder or a file never destroys what a user wrote."""

import os
import stat

import pytest

from tests.support import cli, contents, export, row, silu, write_tables


@pytest.fixture
def tables(tmp_path):
    return write_tables(tmp_path / "tables", CUDA=silu(True))


@pytest.mark.parametrize("mine", ["docs/ops/ABS/index.md", "docs/ops/SILU/index.md"])
def test_a_written_or_edited_page_in_the_way_stops_the_run(tables, tmp_path, mine):
    project = export(tables, tmp_path / "out").parent
    (project / mine).parent.mkdir(exist_ok=True)
    (project / mine).write_text("mine")
    before = contents(project)
    write_tables(tables, CUDA=[*silu(False), row("ABS", "v=0", True)])
    status, _, err = cli("export", tables, "-d", project)
    assert (status, mine in err, contents(project)) == (2, True, before)


def test_an_edited_configuration_is_kept(tables, tmp_path):
    config = export(tables, tmp_path / "out").parent / "mkdocs.yml"
    config.write_text(edited := config.read_text() + "copyright: Us\n")
    export(write_tables(tables, CUDA=silu(False)), tmp_path / "out")
    assert config.read_text() == edited


@pytest.mark.skipif(os.name == "nt", reason="Windows has no such modes")
def test_the_folder_keeps_its_mode(tables, tmp_path):
    (tmp_path / "out").mkdir(mode=0o710)
    export(tables, tmp_path / "out")
    assert stat.S_IMODE((tmp_path / "out").stat().st_mode) == 0o710


def test_what_a_killed_run_left_is_cleared(tables, tmp_path):
    (tmp_path / ".out-abc/new").mkdir(parents=True)
    (tmp_path / ".out-abc/opsatlas.lock").touch()
    (tmp_path / ".out-mine").mkdir()
    export(tables, tmp_path / "out")
    assert [path.name for path in tmp_path.glob(".out-*")] == [".out-mine"]


def test_a_folder_with_the_first_manifest_format_loses_nothing(tables, tmp_path):
    project = export(tables, tmp_path / "out").parent
    manifest = project / ".opsatlas-export"
    paths = [line.partition("\t")[0] for line in manifest.read_text().splitlines()]
    manifest.write_text("".join(f"{path}\n" for path in paths))
    (project / "docs/ops/SILU/index.md").write_text("edited")
    (project / "CNAME").write_text("added")
    export(write_tables(tables, CUDA=silu(False)), project)
    assert {b"edited", b"added"} <= set(contents(project).values())
    assert "0 of 1" in (project / "docs/ops/SILU/index.md").read_text()


def test_updating_a_table_keeps_its_byte_order_mark_and_a_hand_written_column(tables, tmp_path):
    file = tmp_path / "ops.md"
    file.write_bytes(
        "\ufeff| Operation | CUDA | Owner |\n|--|--|--|\n| SILU | ❌ | Sam |\n".encode()
    )
    assert cli("table", tables, "--update", file).status == 0
    text = file.read_bytes().decode()
    assert text.startswith("\ufeff|")
    assert text.splitlines()[-1].replace(" ", "") == "|SILU|✅|Sam|"
