// Starts whatever the page needs. Each widget's code is loaded only where it is used.
import { start as startEveryPage } from "./every-page.js";
import { keepHeadingsInView } from "./headings.js";
import { root } from "./site.js";

const WIDGETS = {
  "[data-ask]": () => import("./ask.js"),
  "[data-matrix-filter]": () => import("./matrix-filter.js"),
  "[data-cache-filter]": () => import("./cache-filter.js"),
  "[data-compare]": () => import("./compare.js"),
  "[data-models]": () => import("./models.js"),
  "[data-explorer]": () => import("./explorer.js"),
};

async function start() {
  for (const blank of document.querySelectorAll("[data-site-url]")) {
    blank.textContent = root.href;
  }
  const starting = Object.entries(WIDGETS).map(async ([selector, load]) => {
    const element = document.querySelector(selector);
    if (element) await (await load()).start(element);
  });
  await Promise.all([...starting, startEveryPage()]);
  document.documentElement.dataset.opsatlas = "ready";
}

document.addEventListener("click", async ({ target }) => {
  if (!target.matches("[data-copy]")) return;
  const code = target.previousElementSibling;
  try {
    await navigator.clipboard.writeText(code.textContent);
    target.textContent = "Copied";
  } catch {
    // Browsers allow the clipboard only over HTTPS.
    getSelection().selectAllChildren(code);
    target.textContent = "Selected";
  }
  setTimeout(() => target.replaceChildren("Copy"), 1500);
});

addEventListener("scroll", keepHeadingsInView, { passive: true });

// With instant navigation, Material swaps pages without loading scripts again.
if (window.document$) window.document$.subscribe(start);
else start();
