import os
import shutil

import pytest

from tests.support import (
    cli,
    csv_text,
    dates,
    marks,
    silu,
    write_tables,
)


@pytest.mark.parametrize("form", ["checkout", "folder", "url", "bundle", "bare"])
def test_each_kind_of_source_takes_a_revision(history, tmp_path, form):
    history.git("bundle", "create", tmp_path / "b.bundle", "--all")
    history.git("clone", "--bare", ".", tmp_path / "bare.git")
    source = {
        "checkout": history.path,
        "folder": history.tables,
        "url": history.path.as_uri(),
        "bundle": tmp_path / "b.bundle",
        "bare": tmp_path / "bare.git",
    }[form]
    assert marks(cli("table", source)) == marks(cli("table", f"{source}#main")) == "🟡|✅|"
    assert (
        marks(cli("table", f"{source}#first"))
        == marks(cli("table", f"{source}#HEAD~1"))
        == "🟡|❌|"
    )
    assert dates(source, tmp_path / "out") == {"CUDA": "2025-12-09", "SYCL": "2026-06-18"}


def test_one_table_at_a_revision(history):
    assert marks(cli("table", f"{history.tables / 'SYCL.csv'}#first")) == "❌|"


@pytest.mark.parametrize(
    "link", ["docs/ops/Leak.csv", "docs/ops/backends.toml", "docs/ops", "docs"]
)
def test_a_link_out_of_the_source_is_refused(history, tmp_path, monkeypatch, link):
    outside = tmp_path / "outside"
    write_tables(outside / "docs/ops", Leak=silu(True, backend="Secret"))
    (outside / "docs/ops/backends.toml").write_text("")
    shutil.rmtree(history.path / link, ignore_errors=True)
    (history.path / link).symlink_to(outside / link)
    history.commit("2026-07-01")
    monkeypatch.chdir(history.path)
    for source in (".", "docs/ops", ".#HEAD"):
        status, out, err = cli("table", source)
        assert status == 2
        assert "Secret" not in out + err


def test_which_files_of_a_folder_are_read(tmp_path):
    for name, backend in {
        "a.CSV": "A",
        "b.tsv": "B",
        "c.Txt": "C",
        "d.md": "D",
        "._a.csv": "E",
    }.items():
        (tmp_path / name).write_text(csv_text(silu(True, backend=backend)))
    (tmp_path / "notes.txt").write_text("Measured on a laptop.")
    assert cli("table", tmp_path).out.startswith("| Operation | A | B | C |\n")
    assert (
        f"{tmp_path}{os.sep}notes.txt:1: warning: Skipped a text file" in cli("check", tmp_path).out
    )
    (tmp_path / "notes.txt").write_text("Testing 3 devices\n")
    assert "notes.txt:1: this log has no results" in cli("table", tmp_path).err


def test_a_nested_copy_does_not_hide_the_tables(history):
    write_tables(history.tables / "docs/ops", CUDA=silu(True, True))
    (history.path / "data.csv").write_text("not,ours")
    history.commit("2026-07-01")
    for source in (history.tables, history.path):
        assert marks(cli("table", source)) == marks(cli("table", f"{source}#HEAD")) == "🟡|✅|"


def test_a_source_without_tables(tmp_path):
    assert "no tables here" in cli("table", tmp_path).err
    assert "no such file or folder" in cli("table", tmp_path / "missing").err
