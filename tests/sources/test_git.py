import os
import shutil
import subprocess
import sys

import pytest

from opsatlas.sources import urls
from tests.support import api, cli, contents, csv_text, export, process, silu, write_tables


@pytest.fixture
def history(repo):
    repo.commit(
        "2025-12-09", "Add tables (#7)", CUDA=silu(True, False), SYCL=silu(False, backend="SYCL")
    )
    repo.git("tag", "first")
    repo.commit("2026-06-18", "SYCL: add SILU (#12)", SYCL=silu(True, backend="SYCL"))
    return repo


def dates(source, folder):
    return {
        name: b["updated"] for name, b in api(export(source, folder), "summary")["backends"].items()
    }


def marks(result):
    assert result.status == 0, result.err
    return result.out.splitlines()[-1].split("|", 2)[2].replace(" ", "")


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


@pytest.mark.parametrize(
    "source", ["me:hunter2@example.invalid/a.git", "htps://me:hunter2@example.invalid/a"]
)
def test_a_mistyped_url_is_not_repeated(source):
    status, _, err = cli("table", source)
    assert (status, "hunter2" in err) == (2, False)


def test_a_merged_branch_is_dated_when_it_landed(history, tmp_path):
    history.git("checkout", "-q", "-b", "topic")
    history.commit("2026-07-01", CUDA=silu(True, True))
    history.git("checkout", "-q", "main")
    history.git(
        "merge", "--no-ff", "-m", "Merge pull request #30 from a/topic", "topic", date="2026-08-01"
    )
    assert dates(history.path, tmp_path / "out")["CUDA"] == "2026-08-01"
    assert "#30" in (tmp_path / "out/docs/changes/index.md").read_text()


def test_a_remote_fetches_only_tables_and_in_batches(repo, cache, tmp_path):
    (repo.path / "model.bin").write_text("not a table")
    for day in range(1, 13):
        repo.commit(f"2026-01-{day:02}", CUDA=silu(*[True] * day))
    trace = tmp_path / "trace"
    result = process(
        "export", repo.path.as_uri(), "-d", tmp_path / "out", env={"GIT_TRACE": str(trace)}
    )
    assert result.status == 0, result.err
    [mirror] = [path for path in (cache / "git").iterdir() if path.is_dir()]
    objects = subprocess.check_output(
        ["git", "-C", mirror, "cat-file", "--batch-all-objects", "--batch-check"], text=True
    )
    assert objects.count(" blob ") == 12
    assert trace.read_text().count("built-in: git upload-pack") == 3
    assert trace.read_text().count("built-in: git cat-file blob") == 12


def test_a_remote_is_updated_and_outlives_its_origin(history, cache, tmp_path):
    url = history.path.as_uri()
    assert marks(process("table", url)) == "🟡|✅|"
    history.commit("2026-07-01", CUDA=silu(True, True))
    history.git("update-ref", "refs/pull/5/head", "first")
    assert marks(process("table", f"{url}#refs/pull/5/head")) == "🟡|❌|"
    assert marks(process("table", url)) == "✅|✅|"
    history.path.rename(tmp_path / "gone")
    cached = process("table", url)
    assert marks(cached) == "✅|✅|"
    assert "using the copy fetched 0 minutes ago" in cached.err
    shutil.rmtree(cache)
    status, _, err = process("table", url)
    assert (status, "cannot fetch" in err, "Traceback" in err) == (2, True, False)


@pytest.mark.parametrize("damage", [b"", b"garbage"])
def test_a_damaged_cache_gives_the_right_result(history, cache, tmp_path, damage):
    def exported(name):
        result = process("export", history.path.as_uri(), "-d", tmp_path / name)
        assert result.status == 0, result.err
        return contents(tmp_path / name)

    before = exported("before")
    for file in filter(lambda path: path.is_file() and path.suffix != ".seal", [*cache.rglob("*")]):
        file.unlink()
        file.write_bytes(damage)
    assert exported("after") == before


def test_runs_can_share_a_cache(history, cache, tmp_path):
    command = [sys.executable, "-m", "opsatlas", "export", history.path.as_uri(), "-d"]
    runs = [subprocess.Popen([*command, tmp_path / name]) for name in "abc"]
    assert [run.wait() for run in runs] == [0, 0, 0]
    assert contents(tmp_path / "a") == contents(tmp_path / "b") == contents(tmp_path / "c")


def test_credentials_reach_no_page_log_or_cache(history, cache, tmp_path):
    url = "https://me:hunter2@example.invalid/llama.cpp"
    # git itself swaps the address for the local repository, so nothing is contacted.
    env = {
        "GIT_CONFIG_COUNT": "1",
        "GIT_CONFIG_KEY_0": f"url.{history.path.as_uri()}.insteadOf",
        "GIT_CONFIG_VALUE_0": url,
    }
    results = [
        process("build", url, "-d", tmp_path / "site", env=env),
        process("table", f"{url}#nope", env=env),
    ]
    history.path.rename(tmp_path / "gone")
    results.append(process("table", url, env=env))
    assert [result.status for result in results] == [0, 2, 0]
    written = [
        *contents(tmp_path / "site").values(),
        *contents(cache).values(),
        repr(results).encode(),
    ]
    assert not any(b"hunter2" in data for data in written)


@pytest.mark.parametrize(
    ("url", "web"),
    [
        ("git@github.com:ggml-org/llama.cpp.git", "https://github.com/ggml-org/llama.cpp"),
        ("ssh://git@host.org:22/a/b.git", "https://host.org/a/b"),
        ("https://token@host.org/a/b/?key=1", "https://host.org/a/b"),
        ("https://me:p/w@host.org/a/b", "https://host.org/a/b"),
        ("http://host.org:3000/a/b", "http://host.org:3000/a/b"),
        ("/home/me/llama.cpp", None),
        ("file:///home/me/llama.cpp", None),
        ("javascript:alert(1)", None),
        ('https://host.org/a"onmouseover="x', None),
    ],
)
def test_web_addresses(url, web):
    assert urls.web_address(url) == web


@pytest.mark.parametrize(
    "source",
    [
        "{repo}#--output={mark}",
        "{url}#--upload-pack=touch {mark}",
        "--upload-pack=touch {mark}",
        "ext::touch {mark}",
        "ext://touch {mark}",
    ],
)
def test_a_source_cannot_pass_options_to_git(history, tmp_path, source):
    mark = tmp_path / "mark"
    spec = source.format(repo=history.path, url=history.path.as_uri(), mark=mark)
    assert cli("table", "--", spec).status == 2
    assert not mark.exists()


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
    assert "notes.txt:1: this is the probe's console output" in cli("table", tmp_path).err


def test_a_nested_copy_does_not_hide_the_tables(history):
    write_tables(history.tables / "docs/ops", CUDA=silu(True, True))
    (history.path / "data.csv").write_text("not,ours")
    history.commit("2026-07-01")
    for source in (history.tables, history.path):
        assert marks(cli("table", source)) == marks(cli("table", f"{source}#HEAD")) == "🟡|✅|"


def test_a_source_without_tables(tmp_path):
    assert "no tables here" in cli("table", tmp_path).err
    assert "no such file or folder" in cli("table", tmp_path / "missing").err
