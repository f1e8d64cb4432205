import json
import random

import pytest

from tests.support import cli, row, silu, write_tables


def counted(report):
    """Each change of a JSON report with its counts other than zero, and without its words."""
    keys = ("backend", "op", "gained", "lost", "split", "added", "removed")
    return [{key: c[key] for key in keys if c[key]} for c in json.loads(report)["changes"]]


@pytest.fixture
def diff(tmp_path):
    def run(old, new, *options):
        return cli(
            "diff",
            write_tables(tmp_path / "old", a=old),
            write_tables(tmp_path / "new", b=new),
            *options,
        )

    return run


def dup(**cases):
    return [
        row("DUP", params, accepted)
        for accepted, found in ((1, cases.get("yes", ())), (0, cases.get("no", ())))
        for params in found
    ]


@pytest.mark.parametrize(
    ("old", "new", "counts"),
    [
        (dup(yes=["a=1"], no=["a=2"]), dup(yes=["a=2"], no=["a=1"]), {"gained": 1, "lost": 1}),
        (dup(yes=["a=1", "a=2"]), dup(yes=["a=1", "a=3"]), {"added": 1, "removed": 1}),
        (dup(yes=["a=1"]), dup(yes=["a=1"], no=["a=1"]), {"split": 1}),
        (dup(yes=["a=1", "a=1"]), dup(yes=["a=1"], no=["a=1"]), {"lost": 1}),
        (dup(yes=["a=1"], no=["a=1"]), dup(yes=["a=1"]), {"gained": 1}),
        # A parameter that the catalog does not know:
        (dup(no=["a=1"]), dup(yes=["a=1,z=0", "a=1,z=1"]), {"gained": 1}),
        (
            dup(yes=["a=1"]),
            dup(no=["z=0,a=1", "z=1,a=1"], yes=["z=0,a=2"]),
            {"lost": 1, "added": 1},
        ),
        (dup(yes=["a=1"]), dup(yes=["a=1,z=0"], no=["a=1,z=1"]), {"split": 1}),
        (dup(yes=["a=1"]), dup(yes=["a=1,z=0", "a=1,z=1"]), None),
        (dup(yes=["a=1"], no=["a=1"]), dup(yes=["a=1,z=0"], no=["a=1,z=1"]), None),
        (dup(yes=["a=1,y=0"], no=["a=1,y=1"]), dup(yes=["a=1,z=0"], no=["a=1,z=1"]), None),
        (dup(yes=["a=1,y=0"], no=["a=1,y=1"]), dup(yes=["a=1"]), {"gained": 1}),
        (dup(yes=["a=1"]), dup(yes=["a=1"], no=["a=1,z=1"]), {"added": 1}),
        (
            dup(yes=["y=0"], no=["y=1"]),
            dup(yes=["z=5"], no=["z=6", "z=7"]),
            {"added": 3, "removed": 2},
        ),
        # Keys reordered, and a key renamed:
        (dup(yes=["a=1,b=2"]), dup(no=["b=2,a=1"]), {"lost": 1}),
        (
            dup(yes=["t=f16"], no=["t=f32"]),
            dup(no=["u=f16,z=0"], yes=["u=f32,z=0"]),
            {"lost": 1, "gained": 1},
        ),
    ],
)
def test_what_happened_to_each_case(diff, old, new, counts):
    result = diff(old, new, "--format", "json", "--fail-on-loss")
    assert counted(result.out) == ([{"backend": "CUDA", "op": "DUP"} | counts] if counts else [])
    assert result.status == int("lost" in (counts or {}))


def test_order_file_name_backend_spelling_and_alignment_are_no_change(diff):
    old = [row("GET_ROWS", f"n={n},b=1", n % 3, "Metal") for n in range(30)]
    new = [row("GET_ROWS", f"n={n},be1=1,be2=1", n % 3, "MTL") for n in range(30)]
    random.Random(0).shuffle(new)
    assert diff(old, new).out == "No change in support.\n"


@pytest.mark.parametrize(
    ("gone", "vanished", "status"),
    [
        (row("ABS", "v=0", True), {"backend": "CUDA", "op": "ABS"}, 1),
        (row("ABS", "v=0", False), {"backend": "CUDA", "op": "ABS"}, 0),
        (row("ADD1", "v=0", True), {"backend": "CUDA", "op": "ADD1"}, 0),
        (row("ABS", "v=0", False, "SYCL"), {"backend": "SYCL", "op": None}, 1),
    ],
)
def test_vanishing(diff, gone, vanished, status):
    result = diff([*silu(True), gone], silu(True), "--format", "json", "--fail-on-loss")
    assert (json.loads(result.out)["vanished"], result.status) == ([vanished], status)


def test_markdown_puts_losses_first_and_links_ops_that_have_a_page(diff):
    old = [*silu(False), *dup(yes=["type=f32", "type=bf16"])]
    new = [*silu(True), *dup(yes=["type=f32"], no=["type=bf16"]), row("NOVEL", "v=0", True)]
    out = diff(old, new, "--format", "markdown", "--site-url", "https://example.org/atlas").out
    link = "[`DUP`](https://example.org/atlas/ops/DUP/#cuda)"
    lost = f"{link} (1): every case where element type (`type`) is `bf16`"
    assert out.index(lost) < out.index("[`SILU`]") < out.index(" `NOVEL` (full)")


def test_markdown_fits_a_comment(diff):
    def table(accepted):
        return [
            row(f"OP_{n}_{'X' * 40}", "v=0", accepted, b)
            for n in range(900)
            for b in ("CUDA", "SYCL")
        ]

    out = diff(
        table(True), table(False), "--format", "markdown", "--site-url", "https://example.org/"
    ).out
    assert 60_000 < len(out) <= 65_000
    assert "**SYCL**: 900 lost" in out
    assert out.count("[") == out.count("](")
    assert "did not fit" in out


def test_bad_files_on_both_sides_are_reported(diff):
    status, out, err = diff("", "version https://git-lfs.github.com/spec/v1\n")
    assert (status, out) == (2, "")
    assert "a.csv:1" in err
    assert "b.csv:1" in err


def test_the_first_table_of_a_repository(repo):
    (repo.path / "README").write_text("")
    repo.commit("2026-01-01")
    repo.commit("2026-01-02", CUDA=silu(True))
    assert cli("diff", f"{repo.path}#HEAD^", repo.path).out.startswith("CUDA: first table")
    for mistyped in (f"{repo.path}/docs/opz#HEAD", repo.path / "docs"):
        assert "no tables here" in cli("diff", mistyped, repo.path, "--fail-on-loss").err


def test_upstream_pull_requests(upstream_checkout):
    def run(number, *options):
        return cli(
            "diff",
            f"{upstream_checkout}#pr-{number}^",
            f"{upstream_checkout}#pr-{number}",
            *options,
        ).out

    def total(number, outcome, op=None):
        changes = json.loads(run(number, "--format", "json"))["changes"]
        return sum(change[outcome] for change in changes if op in {None, change["op"]})

    assert total(24215, "gained") >= 490
    assert (total(24215, "lost"), total(24215, "gained", "FLASH_ATTN_EXT")) == (0, 336)
    assert total(20779, "lost") >= 439
    assert total(20779, "gained") >= 229
    losses = run(20779).split("Lost cases\n")[1].split("\n\n")[0].splitlines()
    assert all("is bf16" in line for line in losses)
    only = {"backend": "SYCL", "op": "FLASH_ATTN_EXT"} | {"gained": 1012}
    assert counted(run(23812, "--format", "json")) == [only]
