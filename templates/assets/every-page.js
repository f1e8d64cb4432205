// What the question box adds to every page of the site.

export async function start() {
  // Material leaves its search dialog without a name.
  document.querySelector(".md-search:not([aria-label])")?.setAttribute("aria-label", "Search");
}
