"""An exported project works without the plugin. `nox -s export` tries Zensical too."""

import os
import subprocess
import sys
from pathlib import Path

import pytest
from playwright.sync_api import expect

from tests.oracle import broken_links
from tests.serving import READY
from tests.support import SAMPLE, export


@pytest.mark.parametrize(
    "generator", os.environ.get("OPSATLAS_GENERATORS", "mkdocs").split(os.pathsep)
)
def test_an_export_builds_and_works(visit, tmp_path, generator):
    project = export(
        SAMPLE, tmp_path / "project", "--site-url", "https://example.org/atlas/"
    ).parent
    assert "opsatlas:" not in (project / "mkdocs.yml").read_text()
    subprocess.run(
        [Path(sys.executable).parent / generator, "build", "--strict"], cwd=project, check=True
    )
    assert broken_links(project / "site") == []
    page = visit(project / "site")
    expect(page.locator("td.oa-full").first).to_have_css("background-color", "rgb(42, 116, 181)")
    page.get_by_placeholder("Filter ops").fill("silu")
    expect(page.locator("#matrix tr[data-text]:visible th")).to_have_text(["SILU", "SILU_BACK"])
    page.get_by_role("link", name="SILU on Vulkan").click()
    page.wait_for_url("**/ops/SILU/#vulkan")
    page.wait_for_selector(READY)
    assert "SILU support" in page.locator("meta[property='og:description']").get_attribute(
        "content"
    )
    page.locator("#cases").scroll_into_view_if_needed()
    page.get_by_role("group", name="type").get_by_role("button", name="f16").click()
    expect(page.locator(".oa-explorer output")).to_have_text("1 to 4 of 4 cases")
    page.goto("ops/rope/")
    expect(page).to_have_url(page.root + "ops/ROPE/")
