import re
import shlex
from urllib.parse import quote

import pytest
from playwright.sync_api import expect

from tests import oracle
from tests.serving import READY
from tests.support import SAMPLE, build, row, write_tables


@pytest.fixture(scope="module")
def verdicts():
    return oracle.verdicts(SAMPLE)


def matching(verdicts, op, **wanted):
    cases = {params for _, name, params in verdicts if name == op}
    return [
        case for case in cases if all(verdicts.get((b, op, case)) == v for b, v in wanted.items())
    ]


def total(page, count):
    expect(page.locator(".oa-explorer output")).to_contain_text(f"of {count:,} case")


def test_filters_counts_paging_and_state(visit, sample_site, verdicts):
    page = visit(sample_site, "ops/MUL_MAT/")
    assert not page.evaluate(
        "performance.getEntriesByType('resource').some(r => r.name.includes('/cases/'))"
    )
    page.locator("#cases").scroll_into_view_if_needed()
    page.get_by_label("Verdict on CPU").select_option("yes")
    page.get_by_label("Verdict on Vulkan").select_option("no")
    cases = matching(verdicts, "MUL_MAT", CPU="yes", Vulkan="no")
    total(page, len(cases))
    expect(page.locator(".oa-cases tbody tr:visible")).to_have_count(20)
    page.get_by_role("button", name="Next").click()
    expect(page.locator(".oa-explorer output")).to_contain_text("21 to 40")
    quantized = [case for case in cases if case.startswith("type_a=q4_K,")]
    page.get_by_role("group", name="type_a").get_by_role(
        "button", name=f"q4_K {len(quantized)}", exact=True
    ).click()
    page.reload()
    total(page, len(quantized))
    page.get_by_role("button", name="Clear all").click()
    page.get_by_label("Backends differ").check()
    backends = ("BLAS", "CPU", "Vulkan")
    mixed = [
        c
        for c in matching(verdicts, "MUL_MAT")
        if len({verdicts[b, "MUL_MAT", c] for b in backends}) > 1
    ]
    total(page, len(mixed))


def test_a_heatmap_figure_leads_to_its_cases_and_back(visit, sample_site, verdicts):
    page = visit(sample_site, "ops/MUL_MAT/")
    page.locator("#cases").scroll_into_view_if_needed()
    total(page, len(matching(verdicts, "MUL_MAT")))
    page.get_by_role("link", name="nr[1]=2 on Vulkan").click()
    total(page, sum(oracle.parse(case)["nr[1]"] == "2" for case in matching(verdicts, "MUL_MAT")))
    expect(page.locator("#cases")).to_be_in_viewport()
    page.go_back()
    total(page, len(matching(verdicts, "MUL_MAT")))


@pytest.mark.chromium
def test_old_spellings_in_links_and_commands(visit, tmp_path):
    old, new = "mask=1,type_KV=q8_0", "mask=1,sinks=0,type_K=q8_0,type_V=q8_0"
    rows = [row("FLASH_ATTN_EXT", old, False), row("FLASH_ATTN_EXT", new, True, "SYCL")]
    rows.append(row("FLASH_ATTN_EXT", new.replace("V=q8", "V=q4"), True, "SYCL"))
    page = visit(
        build(write_tables(tmp_path / "t", a=rows), tmp_path / "site"),
        "ops/FLASH_ATTN_EXT/?type_KV=q8_0",
    )
    total(page, 1)
    for backend, params in (("CUDA", old), ("SYCL", new)):
        page.get_by_role("button", name=re.compile(f"{backend} .* show the command")).click()
        expect(page.locator(".oa-cases code")).to_contain_text(backend)
        page.locator(".oa-cases").get_by_role("button", name="Copy").click()
        copied = page.evaluate("navigator.clipboard.readText()")
        *command, pattern = shlex.split(copied)
        assert command == f"test-backend-ops support -b {backend}0 -o FLASH_ATTN_EXT -p".split()
        assert re.search(pattern, params)
        assert re.search(pattern, f"{new},later=0")
    expect(page.locator(".oa-copy", has_text="support](").first).to_contain_text(
        page.root + "ops/FLASH_ATTN_EXT/"
    )


def test_nothing_matching_is_not_probed(visit, sample_site):
    page = visit(sample_site, "ops/FLASH_ATTN_EXT/?hsk=88")
    expect(page.locator(".oa-explorer output")).to_contain_text("Not probed")


@pytest.mark.parametrize(
    "path",
    [
        "ops/ABS/?{x}={x}&any.type={x}&on.{x}={x}&on.CPU=__proto__",
        "?op={x}&status={x}&backend={x}",
        "compare/?a={x}",
        "kv-cache/?type_K={x}",
        "ops/{x}/",
    ],
)
def test_an_address_stays_text(visit, sample_site, path):
    page = visit(sample_site, path.format(x=quote('"><img src=x id=injected>')))
    expect(page.locator("#injected")).to_have_count(0)


def test_compare(visit, sample_site, verdicts):
    page = visit(sample_site, "compare/")
    page.get_by_label("First backend").select_option("CPU")
    page.get_by_label("Second backend").select_option("Vulkan")
    page.reload()
    side = page.locator(".oa-sides > div", has_text="CPU takes, Vulkan refuses")
    ops = {
        op
        for (b, op, case), v in verdicts.items()
        if (b, v) == ("CPU", "yes") and verdicts["Vulkan", op, case] == "no"
    }
    expect(side.locator("tbody tr")).to_have_count(len(ops))
    expect(page.get_by_role("link", name="CPU takes cases that Vulkan refuses")).to_have_text(
        str(len(ops))
    )
    count = len(matching(verdicts, "MUL_MAT", CPU="yes", Vulkan="no"))
    side.locator("tbody tr").first.get_by_role("link", name=str(count), exact=True).click()
    total(page, count)


def test_verdicts_that_match_nothing_are_not_called_unprobed(visit, sample_site, verdicts):
    assert not matching(verdicts, "ROPE", CPU="no", Vulkan="yes")
    page = visit(sample_site, "ops/ROPE/?on.cpu=NO&on.VULKAN=yes")
    shared = len(matching(verdicts, "ROPE", CPU="yes", Vulkan="yes"))
    expect(page.locator(".oa-explorer output")).to_have_text(
        f"No case matches. CPU and Vulkan accept the {shared} cases that both probed."
    )


def test_an_unknown_key_or_backend_is_named_and_ignored(visit, sample_site, verdicts):
    page = visit(sample_site, "ops/ABS/?colour=red&on.Quantum=yes&TYPE=F16")
    expect(page.locator(".oa-notices")).to_contain_text(re.compile("colour.*Quantum"))
    total(page, sum("type=f16" in case for case in matching(verdicts, "ABS")))


def test_reload_keeps_the_page_and_removing_a_filter_keeps_the_focus(visit, sample_site):
    page = visit(sample_site, "ops/MUL_MAT/?type_a=f16#cases")
    page.get_by_role("button", name="Next").click()
    page.reload()
    expect(page.locator(".oa-explorer output")).to_contain_text("21 to 40")
    page.get_by_role("button", name="type_a=f16 ✕").click()
    expect(page.locator(".oa-explorer output")).to_be_focused()


def test_the_link_to_copy_keeps_the_backend_and_the_filters(visit, sample_site):
    page = visit(sample_site, "ops/ABS/?type=f16#vulkan")
    share = page.locator("[data-share]")
    expect(share).to_contain_text("https://example.org/atlas/ops/ABS/?type=f16#vulkan")
    expect(share).to_contain_text("badges/ops/ABS/Vulkan.svg")


@pytest.mark.chromium
def test_a_reader_who_scrolls_before_the_scripts_arrive_stays_there(visit, sample_site):
    page, held = visit(sample_site), []
    page.route("**/share.js", lambda route: held.append(route))
    with page.expect_request("**/share.js"):
        page.goto("ops/MUL_MAT/#cpu", wait_until="commit")
    page.mouse.move(600, 400)
    page.mouse.wheel(0, 1200)
    page.wait_for_function("scrollY > 1000")
    held[0].continue_()
    page.wait_for_selector(READY)
    assert page.evaluate("scrollY") > 1000
