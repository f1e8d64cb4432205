import subprocess

import pytest

from tests.support import cli, process, row, silu, write_tables

TABLE = f"""\
| Operation | CUDA | Metal |
|-----------|------|------|
| {"ABS":>32} | ❔ | ❌ |
| {"SILU":>32} | 🟡 | ✅ |
"""


@pytest.fixture
def tables(tmp_path):
    metal = [*silu(True, backend="MTL"), row("ABS", "v=0", False, "MTL")]
    return write_tables(tmp_path / "tables", CUDA=silu(True, False), Metal=metal)


def test_unprobed_has_its_own_mark_in_any_locale(tables):
    assert process("table", tables, env={"LC_ALL": "C", "PYTHONIOENCODING": "ascii"}).out == TABLE


def test_upstream_form_and_links(tables):
    assert cli("table", tables, "--upstream").out == TABLE.replace("Metal", "MTL").replace(
        "❔", "❌"
    )
    assert (
        "[SILU](https://example.org/ops/SILU/) |"
        in cli("table", tables, "--site-url", "https://example.org").out
    )


@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
def test_update_rewrites_only_the_table(tables, tmp_path, line_end):
    def document(table):
        return (
            f"# Ops\n\n| a |\n|---|\n\n{table}\nThe end".replace("\n", line_end).encode() + b"\xff"
        )

    file = tmp_path / "ops.md"
    stale = document("| Operation | CPU |\n|---|---|\n| OLD | ✅ |\n")
    file.write_bytes(stale)
    file.chmod(0o664)
    status, out, _ = cli("table", tables, "--update", file, "--check")
    assert (status, file.read_bytes()) == (1, stale)
    assert "-| OLD | ✅ |" in out
    assert cli("table", tables, "--update", file).status == 0
    assert (file.read_bytes(), file.stat().st_mode & 0o777) == (document(TABLE), 0o664)
    assert cli("table", tables, "--update", file, "--check").status == 0


def test_update_needs_a_file_with_one_table(tables, tmp_path):
    (tmp_path / "ops.md").write_text("No table")
    assert "found 0" in cli("table", tables, "--update", tmp_path / "ops.md").err
    assert cli("table", tables, "--update", tmp_path / "missing.md").status == 2
    assert cli("table", tables, "--check").status == 2


def test_upstream_table_at_every_commit(upstream_checkout):
    def git(*arguments):
        return subprocess.check_output(
            ["git", "-C", upstream_checkout, *arguments], encoding="utf-8"
        )

    commits = git("rev-list", "HEAD").split()
    assert len(commits) == 70
    for commit in commits:
        published = git("show", f"{commit}:docs/ops.md")
        expected = published[published.index("| Operation |") :]
        assert cli("table", f"{upstream_checkout}#{commit}", "--upstream").out == expected, commit
