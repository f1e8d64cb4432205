// Puts what the question box would find at the top of Material's search, which ranks by words and
// so finds MUL_MAT_ID before MUL_MAT.

import { element, load, root } from "./site.js";

const MOST_RESULTS = 5;

export function start(dialog) {
  const input = dialog.querySelector("input");
  const list = dialog.querySelector(".md-search-result__list");
  if (!input || !list || "opsatlas" in dialog.dataset) return;
  dialog.dataset.opsatlas = "";
  // Material leaves its search dialog without a name.
  if (!dialog.hasAttribute("aria-label")) dialog.setAttribute("aria-label", "Search");

  let ours = [];
  function lead() {
    if (ours.some((item, at) => list.children[at] !== item)) list.prepend(...ours);
    const addresses = ours.map((item) => item.querySelector("a").pathname);
    for (const item of [...list.children].slice(ours.length)) {
      if (addresses.includes(item.querySelector("a")?.pathname)) item.remove();
    }
    const meta = dialog.querySelector(".md-search-result__meta");
    if (meta) meta.hidden = ours.length > 0;
  }

  // Material empties the list for each query, and fills it bit by bit.
  new MutationObserver(lead).observe(list, { childList: true });
  input.addEventListener("input", async () => {
    const typed = input.value;
    const links = await find(typed).catch(() => []);
    if (typed !== input.value) return;
    for (const item of ours) item.remove();
    ours = links.slice(0, MOST_RESULTS).map(result);
    lead();
  });
}

async function find(typed) {
  const [names, { read }, { linksFor }] = await Promise.all([
    load("names"),
    import("./question-readings.js"),
    import("./question-links.js"),
  ]);
  const { readings, strangers, unused, isGuess } = read(typed, names);
  if (strangers.length || unused.length || isGuess) return [];
  return readings.flatMap((each) => linksFor(each, names)).filter(({ problem }) => !problem);
}

// On Enter, Material opens the result with the highest score.
const result = ({ label, url }, at) =>
  element(
    "li",
    { class: "md-search-result__item" },
    element(
      "a",
      { href: new URL(url, root), class: "md-search-result__link", tabindex: -1 },
      element(
        "article",
        { class: "md-search-result__article md-typeset", "data-md-score": 1e12 - at },
        element("div", { class: "md-search-result__icon md-icon" }),
        element("h1", {}, label),
      ),
    ),
  );
