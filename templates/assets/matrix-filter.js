// The overview's filters: an op's name, a status, and whether models need the op.

import { loadOpMatcher } from "./op-names.js";
import { showRows } from "./rows.js";
import { count } from "./site.js";
import { bindForm } from "./url-state.js";

export async function start(form) {
  const table = document.getElementById("matrix");
  const matchesOp = await loadOpMatcher();
  let query;

  function draw() {
    const [text, status] = [query.get("op") ?? "", query.get("status")];
    const hasStatus = (cell) => !cell.hidden && cell.classList.contains(`oa-${status}`);
    const shown = showRows(
      table,
      ({ dataset, cells }) =>
        matchesOp(text, { name: dataset.text, family: dataset.family }) &&
        (!status || [...cells].some(hasStatus)) &&
        (!query.has("needed") || "needed" in dataset),
    );
    form.querySelector("output").value = shown ? count(shown, "op") : "No op matches";
  }

  bindForm(form, (values) => {
    query = values;
    draw();
  });
  addEventListener("opsatlas:columns", draw);
}
