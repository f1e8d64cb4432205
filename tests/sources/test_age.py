"""Only a new probe re-dates a table, and its age is the commits to its backend's code since."""

import subprocess

import pytest

from tests.support import cli, csv_text, dates, export, row, silu

FIRST = "2025-12-09"


def change_code(repo, backend, subject, date="2026-07-01"):
    file = repo.path / f"ggml/src/ggml-{backend}/code.c"
    file.parent.mkdir(parents=True, exist_ok=True)
    file.write_text(subject)
    repo.commit(date, subject)


def test_later_commits_are_counted_and_named_beside_the_op(history, tmp_path):
    change_code(history, "cuda", "cuda: add SILU for views (#17895)")
    change_code(history, "cuda", "cuda: tidy <b>up</b> (#17896)")
    change_code(history, "sycl", "sycl: faster SILU_BACK (#17897)")
    assert "CUDA's code has had 2 commits since" in cli("check", history.path).out
    page = (export(history.path, tmp_path / "out") / "ops/SILU/index.md").read_text()
    later = page[page.index("may have changed since") :]
    assert ("#17895" in later, "#17896" in later, "#17897" in later) == (True, False, False)


def new_line_ends(repo):
    table = repo.tables / "CUDA.csv"
    table.write_bytes(table.read_bytes().replace(b"\n", b"\r\n"))
    repo.commit("2026-09-01")


def a_revert(repo):
    repo.commit("2026-08-01", CUDA=silu(False, False))
    repo.git("revert", "--no-edit", "HEAD", date="2026-09-01")


def away_and_back(repo):
    for old, new in (("docs/ops", "tables"), ("tables", "docs/ops")):
        (repo.path / "docs").mkdir(exist_ok=True)
        repo.git("mv", old, new)
        repo.git("commit", "-qm", "Move", date="2026-09-01")


@pytest.mark.parametrize("change", [new_line_ends, a_revert, away_and_back])
def test_the_same_rows_keep_their_date(history, tmp_path, change):
    history.git("config", "log.diffMerges", "separate")
    change(history)
    assert dates(history.path, tmp_path / "out")["CUDA"] == FIRST


def test_an_edit_to_an_old_table_dates_its_own_ops_only(repo, tmp_path):
    def table(backend, ops, refused=""):
        return [row(op, "v=0", op != refused, backend) for op in ops.split()]

    repo.commit(FIRST, CUDA=table("CUDA", "ABS NEG EXP SIN COS", refused="ABS"))
    repo.commit("2026-03-01", SYCL=table("SYCL", "ABS NEG EXP SIN COS ROLL"))
    repo.commit("2026-06-01", CUDA=table("CUDA", "ABS NEG EXP SIN COS"))
    assert dates(repo.path, tmp_path / "out")["CUDA"] == FIRST
    shown = {
        op: cli("show", repo.path, "--op", op, "--backend", "cuda").out for op in ("ABS", "NEG")
    }
    assert ("2026-06-01" in shown["ABS"], FIRST in shown["NEG"]) == (True, True)


def test_a_date_in_the_future_is_a_warning(repo):
    repo.commit("2090-01-01", CUDA=silu(True))
    assert "in the future" in cli("check", repo.path).out


def with_commits(repo, count):
    """Add a table, and then commits of which every other one changes its backend's code."""

    def commit(number, path, text):
        who = f"committer Test <test@example.invalid> {1_760_000_000 + 60 * number} +0000"
        change = f"M 644 inline {path}\ndata {len(text)}\n{text}"
        return f"commit refs/heads/main\n{who}\ndata 6\nUpdate\n{change}\n"

    paths = ("ggml/src/ggml-cuda/code.c", "src/llama.cpp")
    stream = commit(0, "docs/ops/CUDA.csv", csv_text(silu(True, False)))
    stream += "".join(commit(n + 1, paths[n % 2], str(n)) for n in range(count))
    subprocess.run(
        ["git", "-C", repo.path, "fast-import", "--quiet"], input=stream.encode(), check=True
    )
    repo.git("reset", "-q", "--hard")


def test_ten_thousand_commits(repo):
    with_commits(repo, 10_000)
    assert "possibly stale: its code has had 5,000 commits since" in cli("check", repo.path).out
