import subprocess
import sys

import pytest
import yaml
from mkdocs.commands.build import build
from mkdocs.config import load_config
from mkdocs.exceptions import MkDocsException

from tests.oracle import Html, broken_links
from tests.serving import fetch, free_address, wait_for
from tests.support import ROOT, contents, csv_text, process, silu, write_tables


@pytest.fixture
def host(tmp_path):
    """Somebody else's site, with the tables among its pages."""
    write_tables(tmp_path / "docs/ops", CUDA=silu(True, False))
    (tmp_path / "docs/index.md").write_text(
        "# Home\n[SILU on CUDA](ggml/matrix/ops/SILU/index.md#cuda)"
    )
    (tmp_path / "docs/about.md").write_text("# About")

    def configure(options=None, **settings):
        config = {
            "site_name": "Host",
            "theme": {"name": "material", "font": False},
            "validation": {"anchors": "warn", "omitted_files": "warn"},
            "plugins": ["search", {"opsatlas": {"path": "ggml/matrix"} | (options or {})}],
        }
        (tmp_path / "mkdocs.yml").write_text(yaml.safe_dump(config | settings))
        return str(tmp_path / "mkdocs.yml")

    return configure


def build_strictly(config_file):
    build(load_config(config_file, strict=True))


@pytest.mark.parametrize("directory_urls", [True, False])
@pytest.mark.parametrize("nav", [None, [{"Start": "index.md"}, "about.md"]])
def test_mounted_beside_a_hosts_pages(host, tmp_path, directory_urls, nav):
    build_strictly(host(use_directory_urls=directory_urls, nav=nav))
    site = tmp_path / "site"
    assert broken_links(site, directory_urls=directory_urls) == []
    assert all(
        title in Html((site / "index.html").read_text()).text
        for title in ("About", "Op support", "KV cache")
    )
    assert (site / "ggml/matrix/api/summary.json").exists()
    assert not [*site.rglob("*.csv")]


def test_another_theme(host, tmp_path):
    build_strictly(host(theme="mkdocs"))
    assert "non-contiguous input" in (tmp_path / "site/ggml/matrix/ops/SILU/index.html").read_text()


@pytest.mark.parametrize("order", [1, -1], ids=["before", "after"])
def test_beside_other_plugins(host, tmp_path, order):
    others = [{"minify": {"minify_html": True}}, "search", "tags"]
    build_strictly(host(plugins=[*others, {"opsatlas": {"path": "ggml/matrix"}}][::order]))
    assert "matrix" in Html((tmp_path / "site/ggml/matrix/index.html").read_text()).ids


def test_a_warning_about_a_table_fails_a_strict_build(host, tmp_path):
    write_tables(tmp_path / "docs/ops", CUDA="a log line\n" + csv_text(silu(True, False)))
    with pytest.raises(MkDocsException, match="1 warnings"):
        build_strictly(host())


def test_overrides_of_the_theme_the_styles_and_an_image(host, tmp_path):
    for name, text in {
        "theme/main.html": '{% extends "base.html" %}{% block announce %}Ours{% endblock %}',
        "assets/a.css": ":root { --oa-full: green; }",
        "assets/logo.png": "an image",
    }.items():
        (tmp_path / "mine" / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / "mine" / name).write_text(text)
    build_strictly(host({"templates": "mine"}))
    site = tmp_path / "site/ggml/matrix"
    assert "Ours" in (site / "index.html").read_text()
    assert (site / "assets/opsatlas/opsatlas.css").read_text().endswith("green; }")
    assert (site / "assets/opsatlas/logo.png").read_text() == "an image"


def test_links_among_the_tables_are_not_published(host, tmp_path):
    (tmp_path / "secret").mkdir()
    (tmp_path / "secret/key.md").write_text("hunter2")
    (tmp_path / "docs/ops/leak.png").symlink_to(tmp_path / "secret/key.md")
    (tmp_path / "docs/ops/folder").symlink_to(tmp_path / "secret")
    build_strictly(host())
    assert not any(b"hunter2" in data for data in contents(tmp_path / "site").values())


@pytest.mark.parametrize(
    ("file", "text", "cause"),
    [
        ("docs/ops/SYCL.csv", "", "SYCL.csv:1: the file is empty"),
        (
            "docs/ggml/matrix/ops.md",
            "# Ops",
            "ggml/matrix/ops.md and a generated page both want the URL",
        ),
    ],
)
def test_an_error_leaves_the_previous_site_whole(host, tmp_path, caplog, file, text, cause):
    build_strictly(host())
    before = contents(tmp_path / "site")
    (tmp_path / file).parent.mkdir(parents=True, exist_ok=True)
    (tmp_path / file).write_text(text)
    with pytest.raises(MkDocsException):
        build_strictly(host())
    assert cause in caplog.text
    assert contents(tmp_path / "site") == before


@pytest.mark.parametrize("name", ["parts/rules.html.jinja", "files/badge.svg.jinja"])
def test_a_fault_in_a_block_or_a_badge_leaves_the_previous_site_whole(host, tmp_path, caplog, name):
    build_strictly(host())
    before = contents(tmp_path / "site")
    (tmp_path / "mine" / name).parent.mkdir(parents=True)
    # Pages call the macro inside a block. A badge has a status, and so calls it itself.
    (tmp_path / "mine" / name).write_text(
        "{% macro explanation(rule) %}{{ 1 / 0 }}{% endmacro %}"
        "{{ explanation(0) if status is defined }}"
    )
    with pytest.raises(MkDocsException):
        build_strictly(host({"templates": "mine"}))
    assert f"{name.partition('/')[2]}:1: ZeroDivisionError" in caplog.text
    assert contents(tmp_path / "site") == before


def test_links_to_our_data_files_and_anchors_are_checked(host, tmp_path):
    about = tmp_path / "docs/about.md"
    about.write_text("![SILU](ggml/matrix/badges/ops/SILU.svg) [Rules](ggml/matrix/api/rules.json)")
    build_strictly(host())
    assert "SILU" in (tmp_path / "site/ggml/matrix/badges/ops/SILU.svg").read_text()
    about.write_text("![](ggml/matrix/badges/ops/ADD.svg) [x](ggml/matrix/ops/SILU/index.md#metal)")
    with pytest.raises(MkDocsException, match="2 warnings"):
        build_strictly(host())


HOOK = """
from mkdocs.plugins import event_priority

@event_priority(-100)
def on_files(files, **_):
    badge, rules, parquet, summary = (
        files.get_file_from_path(f"ggml/matrix/{path}")
        for path in "badges/ops/SILU.svg api/rules.json api/cases.parquet api/summary.json".split()
    )
    rules.content_string = "[]"
    summary.dest_uri = "summary.json"
    files.remove(parquet)
    files.get_file_from_path("about.md").content_string = badge.content_string
"""


def test_a_hook_can_read_edit_move_and_drop_our_data_files(host, tmp_path):
    (tmp_path / "hook.py").write_text(HOOK)
    build_strictly(host(hooks=["hook.py"]))
    site = tmp_path / "site"
    assert "SILU: 0 full, 1 partial" in (site / "about/index.html").read_text()
    assert '"SILU"' in (site / "summary.json").read_text()
    assert contents(site / "ggml/matrix/api") == {"rules.json": b"[]"}


def test_the_theme_is_compiled_for_the_environment_that_a_hook_leaves(host, tmp_path):
    (tmp_path / "theme").mkdir()
    (tmp_path / "theme/main.html").write_text('{{ "a" | url }} {{ page.content }}')
    (tmp_path / "hook.py").write_text("def on_env(env, **_): env.filters['url'] = str.upper")
    build_strictly(host(theme={"name": None, "custom_dir": "theme"}, hooks=["hook.py"]))
    assert (tmp_path / "site/about/index.html").read_text().startswith("A <h1")


def test_the_path_cannot_leave_the_site(host, caplog):
    with pytest.raises(MkDocsException):
        build_strictly(host({"path": "../x"}))
    assert "must be a folder" in caplog.text


def test_this_repositorys_site(tmp_path):
    result = process("build", "--strict", "-d", tmp_path, module="mkdocs", cwd=ROOT)
    assert result.status == 0, result.err
    assert broken_links(tmp_path) == []
    text = Html((tmp_path / "index.html").read_text()).text
    assert text.index("Gaps") < text.index("Manual")
    assert not [*tmp_path.rglob("*.csv")]


@pytest.mark.parametrize("module", ["mkdocs", "opsatlas"])
def test_serve_follows_tables_and_templates_and_survives_a_bad_table(host, tmp_path, module):
    (tmp_path / "mine/pages").mkdir(parents=True)
    host({"templates": "mine"})
    address = free_address()
    page = f"http://{address}/{'ggml/matrix/' * (module == 'mkdocs')}ops/SILU/"

    def shows(text):
        return wait_for(lambda: text in fetch(page))

    command = [sys.executable, "-m", module, "serve", "-a", address]
    options = ["--templates", "mine"] * (module == "opsatlas")
    with subprocess.Popen(command + options, cwd=tmp_path) as server:
        try:
            assert shows("1 of 2")
            write_tables(tmp_path / "docs/ops", CUDA="")
            assert shows("the file is empty")
            assert shows("1 of 2")
            assert "1 of 2" in fetch(page.replace("ops/SILU/", "badges/ops/SILU/CUDA.svg"))
            write_tables(tmp_path / "docs/ops", CUDA=silu(True, True, False))
            assert shows("2 of 3")
            (tmp_path / "docs/ops").rename(tmp_path / "away")
            assert shows("no such file or folder")
            write_tables(tmp_path / "docs/ops", CUDA=silu(True, True, True, False))
            assert shows("3 of 4")
            (tmp_path / "mine/pages/op.md.jinja").write_text("{{ 1 + op.name }}")
            assert shows("op.md.jinja:1: TypeError")
            (tmp_path / "mine/pages/op.md.jinja").write_text("# Mine: {{ op.name }}")
            assert shows("Mine: SILU")
        finally:
            server.terminate()
