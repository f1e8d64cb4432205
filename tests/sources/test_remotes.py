import os
import shutil
import subprocess
import sys

import pytest

from opsatlas.sources import urls
from tests.serving import static_site
from tests.support import cli, contents, marks, process, silu


@pytest.mark.parametrize(
    "source", ["me:hunter2@example.invalid/a.git", "htps://me:hunter2@example.invalid/a"]
)
def test_a_mistyped_url_is_not_repeated(source):
    status, _, err = cli("table", source)
    assert (status, "hunter2" in err) == (2, False)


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


def test_a_stray_file_does_not_cost_the_offline_copy(history, cache, tmp_path):
    url = history.path.as_uri()
    assert marks(process("table", url)) == "🟡|✅|"
    [mirror] = (cache / "git").glob("*.git")
    (mirror / "objects/pack/.DS_Store").write_text("stray")
    history.path.rename(tmp_path / "gone")
    assert marks(process("table", url)) == "🟡|✅|"


def test_the_users_default_hash_does_not_matter(history, cache):
    assert (
        marks(process("table", history.path.as_uri(), env={"GIT_DEFAULT_HASH": "sha256"}))
        == "🟡|✅|"
    )


def test_a_remote_on_a_static_server(history, cache, tmp_path):
    history.git("clone", "--bare", ".", tmp_path / "www/a.git")
    history.git("-C", tmp_path / "www/a.git", "update-server-info")
    (tmp_path / "www/404.html").touch()
    with static_site(tmp_path / "www") as root:
        for _ in range(2):
            assert marks(process("table", f"{root}a.git", timeout=60)) == "🟡|✅|"


def test_a_mirror_that_was_not_used_for_long_is_removed(history, cache):
    (old := cache / "git/old.git").mkdir(parents=True)
    os.utime(old, (0, 0))
    assert marks(process("table", history.path.as_uri())) == "🟡|✅|"
    assert not old.exists()
