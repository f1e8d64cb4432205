import shutil

from tests.support import (
    cli,
    contents,
    dates,
    export,
    silu,
    write_tables,
)


def test_pages_show_date_commit_pr_and_staleness(history, tmp_path):
    history.git("remote", "add", "origin", "https://me:hunter2@example.org/me/llama.cpp.git")
    site = export(history.path, tmp_path / "out")
    cuda, sycl = ((site / "backends" / name / "index.md").read_text() for name in ("CUDA", "SYCL"))
    assert f"https://example.org/me/llama.cpp/commit/{history.git('rev-parse', 'first')}" in cuda
    assert 'href="https://example.org/me/llama.cpp/pull/7"' in cuda
    assert ("possibly stale" in cuda, "possibly stale" in sycl) == (True, False)
    assert not any(
        b"hunter2" in data or str(tmp_path).encode() in data for data in contents(site).values()
    )


def test_a_date_is_unknown_rather_than_wrong(history, tmp_path):
    history.git("clone", "--depth=1", history.path.as_uri(), tmp_path / "shallow")
    shutil.copytree(history.tables, tmp_path / "plain")
    write_tables(history.tables, CUDA=silu(True, True))
    for source, reason, known in [
        (tmp_path / "shallow", "shallow clone", None),
        (tmp_path / "plain", "not in git", None),
        (history.path, "uncommitted changes", "2026-06-18"),
    ]:
        assert dates(source, tmp_path / "out") == {"CUDA": None, "SYCL": known}
        assert reason in (tmp_path / "out/docs/backends/CUDA/index.md").read_text()


def test_a_rename_keeps_the_date_and_notes_override_it(history, tmp_path):
    history.git("mv", "docs/ops/CUDA.csv", "docs/ops/nvidia.csv")
    (history.tables / "backends.toml").write_text('[SYCL]\ndate = "unknown"')
    history.commit("2026-09-01")
    assert dates(history.path, tmp_path / "out") == {"CUDA": "2025-12-09", "SYCL": None}


def test_moving_the_folder_or_a_lone_table_keeps_dates_and_history(history, tmp_path):
    history.git("mv", "docs/ops", "tables")
    history.git("mv", "tables/CUDA.csv", "tables/nvidia.csv")
    history.commit("2026-09-01")
    assert dates(history.path / "tables", tmp_path / "out") == {
        "CUDA": "2025-12-09",
        "SYCL": "2026-06-18",
    }
    assert "SYCL: 1 gained" in (tmp_path / "out/docs/changes/feed.xml").read_text()
    assert dates(history.path / "tables/nvidia.csv", tmp_path / "out") == {"CUDA": "2025-12-09"}


def test_a_linked_table_has_no_date(history, tmp_path):
    write_tables(history.tables / "runs", latest=silu(True, backend="MTL"))
    (history.tables / "Metal.csv").symlink_to("runs/latest.csv")
    history.commit("2026-09-01")
    assert dates(history.path, tmp_path / "out")["Metal"] is None


def test_a_repository_that_git_refuses_is_not_called_something_else(history, tmp_path, caplog):
    (history.path / ".git/config").write_text("[broken")
    assert dates(history.path, tmp_path / "out") == {"CUDA": None, "SYCL": None}
    assert "bad config" in caplog.text
    assert "bad config" in cli("table", f"{history.path}#HEAD").err


def test_a_merged_branch_is_dated_by_its_own_commit(history, tmp_path):
    history.git("checkout", "-q", "-b", "topic")
    history.commit("2026-07-01", CUDA=silu(True, True))
    history.git("checkout", "-q", "main")
    history.git(
        "merge", "--no-ff", "-m", "Merge pull request #30 from a/topic", "topic", date="2026-08-01"
    )
    assert dates(history.path, tmp_path / "out")["CUDA"] == "2026-07-01"
    assert "#30" in (tmp_path / "out/docs/changes/index.md").read_text()
