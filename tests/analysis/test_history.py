from xml.etree import ElementTree

from tests.oracle import Html
from tests.support import export, silu

ATOM = {"": "http://www.w3.org/2005/Atom"}


def titles(site):
    feed = ElementTree.parse(site / "changes/feed.xml")
    return [entry.findtext("title", namespaces=ATOM) for entry in feed.findall("entry", ATOM)]


def test_each_commit_is_explained_on_the_feed_and_the_pages(repo, tmp_path):
    repo.commit("2026-01-01", CUDA=silu(True, False, False))
    repo.commit("2026-02-01", CUDA=silu(True, True, True), SYCL=silu(False, backend="SYCL"))
    repo.commit("2026-03-01", CUDA=silu(True, False, True))
    site = export(repo.path, tmp_path / "out")
    assert titles(site) == [
        "CUDA: 1 lost",
        "CUDA: 2 gained; SYCL: first table, with support for 0 of 1 op",
        "CUDA: first table, with support for 1 of 1 op",
    ]
    for page in ("ops/SILU", "backends/CUDA", "changes"):
        assert (
            "every case with non-contiguous input (v=1)"
            in Html((site / page / "index.md").read_text()).text
        )
    assert (
        "CUDA: 1 supported ops on 2026-01-01, 1 on 2026-03-01"
        in (site / "changes/index.md").read_text()
    )
    assert titles(export(repo.path, tmp_path / "out", "--no-history")) == []


def test_an_unreadable_old_version_is_a_finding(repo, tmp_path):
    repo.commit("2026-01-01", CUDA=silu(True, False))
    broken = repo.commit("2026-02-01", CUDA="<<<<<<< HEAD\n")
    repo.commit("2026-03-01", CUDA=silu(True, True))
    site = export(repo.path, tmp_path / "out")
    assert titles(site)[:2] == ["CUDA: 1 gained", "No change in support"]
    assert f"Unreadable at commit {broken[:9]}" in (site / "data/index.md").read_text()


def test_a_backend_spread_over_files_is_compared_whole(repo, tmp_path):
    first, second = silu(True, True)
    repo.commit("2026-01-01", a=[first], b=[second])
    (repo.tables / "b.csv").unlink()
    repo.commit("2026-02-01")
    assert titles(export(repo.path, tmp_path / "out"))[0] == "CUDA: no verdict changed"


def test_upstream_history(upstream_site):
    assert len(titles(upstream_site)) == 70
    assert "SYCL: 1,012 gained" in titles(upstream_site)
