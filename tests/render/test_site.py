import json
import re
from collections import Counter, defaultdict
from xml.etree import ElementTree

import polars as pl
import pytest

from opsatlas.analysis.cases.tally import Tally
from tests import oracle
from tests.oracle import Html
from tests.support import SAMPLE, api, export, gzipped_size, row, silu, write_tables


@pytest.fixture(params=["sample", "upstream"])
def built(request):
    site = request.getfixturevalue(f"{request.param}_site")
    return site, SAMPLE if request.param == "sample" else request.getfixturevalue(
        "outside_data"
    ) / "upstream"


def labels(site, page):
    return {a.get("aria-label") for _, a in Html((site / page / "index.html").read_text()).tags}


def test_every_count_equals_an_independent_one(built):
    site, tables = built
    verdicts = oracle.verdicts(tables)
    assert api(site, "summary")["ops"] == oracle.cells(verdicts)
    cases = pl.read_parquet(site / "api/cases.parquet")
    assert cases.schema == dict.fromkeys(["backend", "op", "params", "case", "verdict"], pl.String)
    assert sorted(cases.drop("case").rows()) == sorted((*case, v) for case, v in verdicts.items())


def test_every_link_and_anchor_resolves(built):
    assert oracle.broken_links(built[0]) == []


def test_the_site_is_small_and_has_no_raw_tables(built):
    site, _ = built
    assert max(page.stat().st_size for page in site.glob("ops/*/index.html")) < 250_000
    assert (site / "search/search_index.json").stat().st_size < 100_000
    assert gzipped_size(site, "ops/FLASH_ATTN_EXT", "cases/FLASH_ATTN_EXT") < 100_000
    assert not [*site.rglob("*.csv"), *site.rglob("*.toml"), *site.glob("manual")]


def test_novembers_pages_stay_small(november_site):
    assert max(page.stat().st_size for page in november_site.glob("ops/*/index.html")) <= 120_000
    assert gzipped_size(november_site, "models", "models") < 100_000


def test_upstream_figures(upstream_site):
    summary = api(upstream_site, "summary")
    cells = summary["ops"]
    assert (len([*upstream_site.glob("ops/*/")]), len([*upstream_site.glob("backends/*/")])) == (
        107,
        11,
    )
    statuses = Counter(cell["status"] for found in cells.values() for cell in found.values())
    assert statuses == {"full": 541, "partial": 144, "none": 459, "unprobed": 33}
    assert (
        cells["ADD1"]["Metal"]["status"] == cells["GATED_DELTA_NET"]["CUDA"]["status"] == "unprobed"
    )
    assert "MUL_MAT on Vulkan: 1,092 of 1,380 cases" in labels(upstream_site, "ops/MUL_MAT")
    assert (upstream_site / "data/index.html").read_text().count("both yes and no on OpenCL") == 2
    assert [summary["backends"][name]["updated"] for name in ("CUDA", "SYCL")] == [
        "2025-12-09",
        "2026-06-18",
    ]


def test_upstream_types_and_cache(upstream_site):
    assert labels(upstream_site, "types") >= {
        "MUL_MAT with q6_K weights on OpenCL: 9 of 9 cases",
        "MUL_MAT with q4_K weights on OpenCL: 0 of 24 cases",
    }
    cache = labels(upstream_site, "kv-cache")
    answers = dict.fromkeys(["f32", "f16", "q8_0", "q4_0"], "528 of 528 cases")
    for name, answer in (answers | {"bf16": "0 of 528 cases", "q5_0": "not probed"}).items():
        assert f"K {name}, V {name}, head 128 on CUDA: {answer}" in cache
    assert "Attention with a q8_0 cache on Vulkan: 336 of 336 cases, head sizes 64 72" in cache


@pytest.mark.parametrize(("yes", "percent"), [(0, 0), (1, 1), (690, 50), (1379, 99), (1380, 100)])
def test_a_share_never_rounds_to_nothing_or_everything(yes, percent):
    assert Tally(yes, 1380 - yes).percent == percent


@pytest.mark.parametrize(
    ("backend", "device", "flag"),
    [
        ("OpenCL", "OpenCL", "GPUOpenCL"),
        ("WebGPU", "WebGPU: WebGPU", "WebGPU"),
        ("MTL", "MTL0", "MTL0"),
        ("RPC", "RPC0[h:1]", "'RPC0[h:1]'"),
    ],
)
def test_the_command_reproduces_a_refusal_on_old_and_new_suites(tmp_path, backend, device, flag):
    rows = [
        row("GET_ROWS", f"type={name},b=1", name == "f32", backend, device)
        for name in ("f32", "q4_0")
    ]
    site = export(write_tables(tmp_path / "tables", a=rows), tmp_path / "out")
    text = Html((site / "ops/GET_ROWS/index.md").read_text()).text
    assert f"test-backend-ops support -b {flag} -o GET_ROWS -p '" in text
    [pattern] = re.findall("-p '(.*?)'", text)
    spellings = ["type=q4_0,b=1", "type=q4_0,be1=1,be2=1,later=0", "type=q4_0,b=11", "type=f32,b=1"]
    assert [bool(re.search(pattern, each)) for each in spellings] == [True, True, False, False]


def test_gaps_are_ordered_and_set_apart(tmp_path):
    def table(backend, **ops):
        return [row(op, "v=0", accepted, backend) for op, accepted in ops.items()]

    tables = write_tables(
        tmp_path / "tables",
        a=table("CUDA", ROPE=1, ABS=1, ROPE_BACK=1, ADD1=1, NEG=1),
        b=table("SYCL", ROPE=0, ABS=1),
        c=table("Metal", ROPE=0, ABS=0, ROPE_BACK=0, ADD1=0),
    )
    text = Html((export(tables, tmp_path / "out") / "backends/Metal/index.md").read_text()).text
    text = text[text.index("Holds back models") :].replace("Not implemented: ", "")
    order = [
        "Holds back models",
        "ROPE",
        "Not implemented",
        "ABS 2",
        "Training only",
        "ROPE_BACK",
        "run the probe again",
        "NEG",
        "Deprecated",
        "ADD1",
    ]
    assert sorted(order, key=text.index) == order


def test_unknown_names_get_pages_and_case_does_not_merge_them(tmp_path):
    rows = [
        row("Novel", "type=x9", True, "Acme"),
        row("NOVEL", "type=X9", False, "ACME"),
        *silu(True, backend="cases"),
    ]
    site = export(write_tables(tmp_path / "tables", a=rows), tmp_path / "out")
    pages = [str(page.relative_to(site)).lower() for page in site.glob("*/*/index.md")]
    pages = [page for page in pages if not page.startswith("models")]
    assert len(set(pages)) == len(pages) == 9
    ids = Html((site / "ops/SILU/index.md").read_text()).ids
    assert len(set(ids)) == len(ids)


def test_previews_badges_and_sample_notes(sample_site):
    cells = oracle.cells(oracle.verdicts(SAMPLE))["MUL_MAT"]
    page = Html((sample_site / "ops/MUL_MAT/index.html").read_text())
    preview = {a["property"]: a["content"] for _, a in page.tags if "property" in a}
    vulkan = cells["Vulkan"]
    assert f"Vulkan ({vulkan['supported']:,} of {vulkan['probed']:,})" in preview["og:description"]
    assert preview["og:url"] == "https://example.org/atlas/ops/MUL_MAT/"
    assert "[MUL_MAT support](https://example.org/atlas/ops/MUL_MAT/)" in page.text
    counts = Counter(cell["status"] for cell in cells.values())
    badge = ElementTree.parse(sample_site / "badges/ops/MUL_MAT.svg").getroot()
    assert f"{counts['full']} full, {counts['partial']} partial" in badge.get("aria-label")
    home = Html((sample_site / "index.html").read_text()).text
    assert all(phrase in home for phrase in ("sample data", "not a GPU", "excerpt"))
    assert json.loads((sample_site / "api/summary.json").read_text())["backends"]["MUSA"] == {
        "updated": None,
        "excerpt": True,
    }


def test_junes_commands_find_their_cases_in_novembers_suite(upstream_site, november):
    newer = defaultdict(list)
    for backend, op, params in oracle.verdicts(november):
        newer[op] += [params] if backend == "CPU" else []
    for op in ("MUL_MAT", "MUL_MAT_ID", "CPY", "ROPE"):
        text = Html((upstream_site / f"ops/{op}/index.html").read_text()).text
        patterns = re.findall("-p '(.*?)'", text)
        assert len(patterns) == 11
        assert [p for p in patterns if not any(re.search(p, case) for case in newer[op])] == []
