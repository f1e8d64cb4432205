"""Text from strangers stays text, or is refused."""

import json
from xml.etree import ElementTree

import pytest

from tests.oracle import Html, broken_links
from tests.support import build, cli, csv_text, row, silu, write_tables

PAYLOADS = [
    "<img src=x onerror=alert(1)>",
    "{{ 7*191 }}",
    "[x](javascript:alert(1))",
    "`id`",
    "a'b",
    'a"b',
    "@octocat",
    "$(id)",
    "../../x",
    "\x1b[2J",
]
EVERYTHING = (
    "</section></code>]]> "
    + " ".join(PAYLOADS)
    + ' --8<-- "/etc/hostname" <div data-opsatlas-block="9"></div>'
)


@pytest.mark.parametrize("payload", PAYLOADS)
@pytest.mark.parametrize("column", [0, 1, 2, 3, 5, 6])
def test_markup_in_a_cell_is_refused(tmp_path, column, payload):
    cells = row("ABS", "type=f32", True)
    cells[column] += payload
    status, out, err = cli("table", write_tables(tmp_path, a=[*silu(True), cells]))
    assert (status, out) == (2, "")
    assert "a.csv:3: " in err
    assert "\x1b" not in err


def test_free_text_stays_text_everywhere(repo, tmp_path):
    odd = [
        row("A__b__", "type=..,mode=a|b,q=1", True, "RPC[a.b:1]"),
        row("ADD", "name=x(#1)/../y,type=f32,sources=f32[1]", False, "www.example.org"),
        ["CUDA0", "ABS", "v=0", "support", "<img src=x onerror=alert(1)>", "yes", "CUDA"],
    ]
    repo.commit("2026-01-01", EVERYTHING, CUDA=silu(True, False))
    (repo.tables / "<img src=x onerror=alert(1)>.csv").write_text(
        csv_text(odd) + EVERYTHING.replace('"', "") + "\n"
    )
    (repo.tables / "backends.toml").write_text(f"[CUDA]\ndevice = {json.dumps(EVERYTHING)}")
    repo.commit("2026-01-02", EVERYTHING, CUDA=silu(False, True))
    site = build(repo.path, tmp_path / "site")
    for file in site.rglob("*.html"):
        page = Html(file.read_text())
        assert not [tag for tag, attributes in page.tags if "onerror" in attributes]
        assert not [link for link in page.links if link.startswith("javascript")]
        assert "1337" not in page.text
    for page in ("changes", "backends/CUDA", "data"):
        assert PAYLOADS[0] in Html((site / page / "index.html").read_text()).text
    assert "<strong>b</strong>" not in (site / "ops/A__b__/index.html").read_text()
    for file in [*site.glob("badges/*/*.svg"), site / "changes/feed.xml"]:
        assert not any("<img" in (node.text or "") for node in ElementTree.parse(file).iter())
    assert broken_links(site) == []
    assert {path.name for path in tmp_path.iterdir()} == {"repo", "site"}
    comment = cli("diff", f"{repo.path}#HEAD^", repo.path, "--format", "markdown").out
    prose = "".join(comment.split("`")[::2])
    assert not any(text in prose for text in ("www.", "[", "<", "@", "__"))
