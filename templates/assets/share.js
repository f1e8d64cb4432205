// The link and the badge to copy from an op's page. Both keep its filters, and can be for one backend.

import { FOREIGN } from "./url-state.js";

export function start(container) {
  const select = container.querySelector("select");
  const image = container.querySelector("img");
  const allBackends = image.src;
  const fill = (selector, text) => {
    for (const blank of container.querySelectorAll(selector)) blank.textContent = text;
  };

  function draw() {
    const { value: anchor, text: name, dataset } = select.selectedOptions[0];
    const terms = [...new URLSearchParams(location.search)].filter(([key]) => !FOREIGN.test(key));
    const query = new URLSearchParams(terms);
    const hasFilters = terms.some(([key]) => key !== "backend");
    const hash = anchor || (hasFilters ? "cases" : "");
    fill("[data-share-view]", (query.size ? `?${query}` : "") + (hash && `#${hash}`));
    fill("[data-share-name]", anchor && ` on ${name.replace(/[[\]_]/g, "\\$&")}`);
    fill("[data-share-badge]", anchor && `/${dataset.slug}`);
    image.src = anchor ? allBackends.replace(/\.svg$/, `/${dataset.slug}.svg`) : allBackends;
  }

  function followAnchor() {
    const anchor = location.hash.slice(1);
    if ([...select.options].some(({ value }) => anchor && value === anchor)) select.value = anchor;
    draw();
  }

  select.addEventListener("input", draw);
  addEventListener("hashchange", followAnchor);
  addEventListener("opsatlas:address", draw);
  followAnchor();
}
