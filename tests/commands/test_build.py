import signal
import subprocess
import sys
import time

import pytest

from tests.support import DATA, SAMPLE, build, cli, contents, process, silu, write_tables


@pytest.fixture
def site(tmp_path):
    return build(DATA / "clean.csv", tmp_path / "out" / "site")


@pytest.mark.parametrize("command", ["build", "export"])
def test_a_folder_that_is_not_an_earlier_build_is_left_alone(tmp_path, command):
    (tmp_path / "index.html").write_text("mine")
    status, _, err = cli(command, DATA / "clean.csv", "-d", tmp_path)
    assert (status, contents(tmp_path)) == (2, {"index.html": b"mine"})
    assert "not an earlier" in err


@pytest.mark.parametrize(
    "arguments",
    [
        ["serve", "-a", "127.0.0.1:99999"],
        ["check", "~nobody-here/x"],
        ["build", "--site-url", "http://[x/"],
    ],
)
def test_bad_arguments_get_no_traceback(arguments):
    status, _, err = process(*arguments)
    assert (status, "Traceback" in err) == (2, False)


def test_a_rebuild_drops_old_pages_and_keeps_what_users_added(site, tmp_path):
    (site / ".git/refs").mkdir(parents=True)
    (site / "CNAME").write_text("example.org")
    (site / "ops/ROLL/notes.txt").write_text("mine")
    for _ in range(2):
        build(write_tables(tmp_path / "tables", CUDA=silu(True)), site)
    assert not (site / "ops/ABS").exists()
    assert contents(site / "ops/ROLL") == {"notes.txt": b"mine"}
    assert (site / "CNAME").read_text() == "example.org"
    assert (site / ".git/refs").is_dir()


def test_bad_input_or_a_bad_template_leaves_the_site_whole(site, tmp_path):
    before = contents(site.parent)
    status, _, err = process("build", DATA / "refuse/cut-mid-row.csv", "-d", site)
    assert (status, len(err.splitlines())) == (2, 1)
    (tmp_path / "pages").mkdir()
    (tmp_path / "pages/gaps.md.jinja").write_text("\n{{ nonsense }}")
    status, _, err = cli("build", DATA / "clean.csv", "-d", site, "--templates", tmp_path)
    assert status == 2
    assert "gaps.md.jinja:2: UndefinedError: 'nonsense' is undefined" in err
    assert contents(site.parent) == before


@pytest.mark.skipif(sys.platform == "win32", reason="Windows cannot send these signals")
@pytest.mark.parametrize("name", ["SIGINT", "SIGTERM", "SIGKILL"])
def test_an_interruption_leaves_the_site_whole(site, name):
    before, interruption = contents(site), signal.Signals[name]
    # A shell's background job ignores SIGINT, and so would its children.
    signal.signal(signal.SIGINT, signal.default_int_handler)
    command = [sys.executable, "-m", "opsatlas", "build", SAMPLE, "-d", site]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as run:
        while run.poll() is None and not any(site.parent.glob(".site-*/new/assets")):
            time.sleep(0.005)
        run.send_signal(interruption)
        assert "Traceback" not in run.stderr.read()
    assert run.returncode != 0
    assert contents(site) == before
    assert interruption == signal.SIGKILL or [*site.parent.iterdir()] == [site]


def test_builds_are_byte_identical_whatever_the_row_order(tmp_path):
    for name, step in (("a", 1), ("b", -1)):
        header, *rows = (SAMPLE / "Vulkan.csv").read_text().splitlines(keepends=True)
        tables = write_tables(
            tmp_path / f"{name}-tables", Vulkan=header + "".join(sorted(set(rows))[::step])
        )
        env = {"SOURCE_DATE_EPOCH": "1750000000", "PYTHONHASHSEED": str(step + 2)}
        assert process("build", tables, "-d", tmp_path / name, env=env).status == 0
    assert contents(tmp_path / "a") == contents(tmp_path / "b")


def test_one_template_can_be_overridden_and_extended(tmp_path):
    (tmp_path / "pages").mkdir()
    (tmp_path / "pages/op.md.jinja").write_text(
        '{% include "opsatlas/pages/op.md.jinja" %}\nAsk us about {{ op.name }}.'
    )
    site = build(DATA / "clean.csv", tmp_path / "site", "--templates", tmp_path)
    page = (site / "ops/ROLL/index.html").read_text()
    assert "<p>Ask us about ROLL.</p>" in page
    assert 'id="vulkan"' in page
