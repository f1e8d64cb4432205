"""Timing what a person waits for: a rebuild under `serve`, and a filter in the browser."""

import subprocess
import sys
import time

from playwright.sync_api import sync_playwright

from tests.serving import READY, fetch, free_address, launch_chromium, static_site, wait_for

CLICK_EACH_FILTER = """async () => {
  const times = [];
  for (const button of [...document.querySelectorAll(".oa-facet button")].slice(0, 40)) {
    for (const _ of ["on", "off"]) {
      await new Promise((resolve) => setTimeout(resolve, 50));
      const start = performance.now();
      button.click();
      document.body.getBoundingClientRect(); // waits for style and layout
      times.push(performance.now() - start);
    }
  }
  return times;
}"""
CHOOSE_EACH_QUANTISATION = """async () => {
  const [times, select] = [[], document.querySelector("select[name=quant]")];
  for (const option of select.options) {
    await new Promise((resolve) => setTimeout(resolve, 50));
    const start = performance.now();
    option.selected = true;
    select.dispatchEvent(new Event("input", { bubbles: true }));
    document.body.getBoundingClientRect();
    times.push(performance.now() - start);
  }
  return times;
}"""


def flip_verdicts(table):
    """Refuse 50 cases that the table accepts."""
    table.write_bytes(table.read_bytes().replace(b'"1","yes"', b'"0","no"', 50))


def rebuild_seconds(project, rounds):
    address, seconds = free_address(), []
    url = f"http://{address}/api/summary.json"
    command = [sys.executable, "-m", "mkdocs", "serve", "-q", "-a", address]
    with subprocess.Popen(command, cwd=project, stderr=subprocess.DEVNULL) as server:
        try:
            assert wait_for(lambda: fetch(url))
            for number in range(rounds):
                before = fetch(url)
                # The tables are polled, so save at different points of that cycle.
                time.sleep(1 + 0.5 * number / rounds)
                flip_verdicts(project / "changed/Vulkan.csv")
                start = time.perf_counter()
                assert wait_for(lambda before=before: fetch(url) not in {"", before})
                seconds.append(time.perf_counter() - start)
        finally:
            server.terminate()
    return seconds


def browser_milliseconds(site):
    with sync_playwright() as playwright, static_site(site) as root:
        if not (browser := launch_chromium(playwright)):
            return {}
        page, times = browser.new_page(), {}
        for path, script in {
            "ops/FLASH_ATTN_EXT/#cases": CLICK_EACH_FILTER,
            "models/": CHOOSE_EACH_QUANTISATION,
        }.items():
            page.goto(root + path)
            page.wait_for_selector(READY)
            times[path] = page.evaluate(script)
        return times
