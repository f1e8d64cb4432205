// A heading sticks only to the box that scrolls its table. When the page carries the top of that
// box out of view, this moves the heading down by as much.
export function keepHeadingsInView() {
  const top = document.querySelector(".md-header")?.getBoundingClientRect().bottom ?? 0;
  for (const heading of document.querySelectorAll(".oa-heatmap thead")) {
    const hidden = top - heading.closest(".oa-scroll").getBoundingClientRect().top;
    heading.style.setProperty("--oa-hidden", `${Math.max(0, hidden)}px`);
  }
}
