// The choice of backends to show. It is kept for the tab, so that it holds on every heatmap.

import { recall, remember } from "./site.js";
import { bindForm, saveQuery } from "./url-state.js";

const CHOICE = "opsatlas-backends";

export function start(form) {
  const boxes = [...form.elements];
  const isOwn = (key) => key.toLowerCase() === "backend";
  const earlier = boxes.filter(({ value }) => recall(CHOICE)?.includes(value));
  if (earlier.length && ![...new URLSearchParams(location.search).keys()].some(isOwn)) {
    saveQuery(new URLSearchParams(earlier.map(({ value }) => ["backend", value])), isOwn);
  }
  let isNarrowed = false;
  bindForm(form, (query) => {
    const chosen = query.getAll("backend");
    remember(CHOICE, chosen);
    if (!chosen.length && !isNarrowed) return;
    isNarrowed = true;
    for (const table of document.querySelectorAll(".oa-heatmap")) showColumns(table, chosen);
    dispatchEvent(new Event("opsatlas:columns"));
  });
}

function showColumns(table, chosen) {
  const keys = [...table.querySelectorAll("th[data-backend]")].map(
    ({ dataset }) => dataset.backend,
  );
  if (!keys.length) return;
  // A link to one column shows it, whatever was chosen before.
  const linked = table.querySelector("th:target")?.dataset.backend;
  const visible = keys.map((key) => !chosen.length || chosen.includes(key) || key === linked);
  const width = visible.filter(Boolean).length;
  table.style.setProperty("--oa-columns", width);
  for (const row of table.rows) {
    if (row.matches(".oa-group")) row.cells[0].colSpan = width + 1;
    for (const [column, cell] of [...row.cells].slice(1).entries()) cell.hidden = !visible[column];
  }
}
