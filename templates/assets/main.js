// Starts whatever the page needs. Each widget's code is loaded only where it is used.
import { keepHeadingsInView } from "./headings.js";
import { showArrival } from "./notices.js";
import { restorePlace, savedPlace, savePlace, savePlaceSoon, watchReader } from "./place.js";
import { root } from "./site.js";
import { reportUnclaimed } from "./url-state.js";

const WIDGETS = {
  "[data-ask]": () => import("./ask.js"),
  "[data-backend-choice]": () => import("./backend-choice.js"),
  "[data-matrix-filter]": () => import("./matrix-filter.js"),
  "[data-cache-filter]": () => import("./cache-filter.js"),
  "[data-quant-filter]": () => import("./quant-filter.js"),
  "[data-changes-filter]": () => import("./changes-filter.js"),
  "[data-compare]": () => import("./compare.js"),
  "[data-models]": () => import("./models.js"),
  "[data-explorer]": () => import("./explorer.js"),
  "[data-share]": () => import("./share.js"),
  ".md-search": () => import("./search.js"),
};

const isOurs = () => document.querySelector("section.oa") !== null;

async function start() {
  const place = savedPlace();
  watchReader();
  for (const blank of document.querySelectorAll("[data-site-url]")) {
    blank.textContent = root.href;
  }
  showArrival();
  const starting = Object.entries(WIDGETS).map(async ([selector, load]) => {
    const element = document.querySelector(selector);
    if (element) await (await load()).start(element);
  });
  await Promise.all(starting);
  reportUnclaimed();
  if (isOurs()) restorePlace(place);
  document.documentElement.dataset.opsatlas = "ready";
}

document.addEventListener("keydown", ({ key }) => {
  if (key !== "Escape") return;
  for (const open of document.querySelectorAll(".oa-command[open]")) {
    if (open.contains(document.activeElement)) open.querySelector("summary").focus();
    open.open = false;
  }
  // A tip shows for as long as its cell is pointed at, so it has to be marked as dismissed.
  for (const tip of document.querySelectorAll(".oa a:is(:hover, :focus) > .oa-tip")) {
    tip.hidden = true;
    for (const event of ["pointerleave", "blur"]) {
      tip.parentElement.addEventListener(event, () => tip.removeAttribute("hidden"), {
        once: true,
      });
    }
  }
});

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
addEventListener("scroll", () => isOurs() && savePlaceSoon(), { passive: true });
addEventListener("click", () => isOurs() && savePlace(), { capture: true });

// With instant navigation, Material swaps pages without loading scripts again.
if (window.document$) window.document$.subscribe(start);
else start();
