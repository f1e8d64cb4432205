// Short messages about the page as a whole. They stay in view wherever it is scrolled.

import { element, recall, remember } from "./site.js";

const ARRIVAL = "opsatlas-arrival";

export function notify(text, attributes = {}) {
  const section = document.querySelector("section.oa");
  if (!section) return;
  const box =
    section.querySelector(".oa-notices") ??
    section.appendChild(element("div", { class: "oa-notices", role: "status" }));
  const close = { type: "button", "aria-label": "Dismiss", click: () => notice.remove() };
  const notice = element(
    "p",
    { class: "oa-notice" },
    element("span", attributes, text),
    element("button", close, "✕"),
  );
  box.append(notice);
}

export function notifyIgnored(terms) {
  if (terms.length) notify(`Ignored in this link, as unknown here: ${terms.join(", ")}.`);
}

// The message travels outside the address, so that a link shared from there does not repeat it.
export const notifyOnArrival = (url, text) => remember(ARRIVAL, [url.pathname, text]);

export function showArrival() {
  const [path, text] = recall(ARRIVAL) ?? [];
  remember(ARRIVAL, null);
  if (path === location.pathname) notify(text, { "data-answer": "" });
}
