// The home page's filters: text, status and backends.
import { showRows } from "./rows.js";
import { count } from "./site.js";
import { bindForm } from "./url-state.js";

const squeeze = (text) => text.toLowerCase().replace(/[\s_-]/g, "");

export function start(form) {
  const table = document.getElementById("matrix");
  const backends = [...form.querySelectorAll("[name=backend]")].map((box) => box.value);

  bindForm(form, (query) => {
    const chosen = query.getAll("backend");
    const visible = backends.map((name) => chosen.length === 0 || chosen.includes(name));
    const width = visible.filter(Boolean).length;
    table.style.setProperty("--oa-columns", width);
    for (const row of table.rows) {
      if (row.matches(".oa-group")) row.cells[0].colSpan = width + 1;
      for (const [column, cell] of [...row.cells].slice(1).entries()) {
        cell.hidden = !visible[column];
      }
    }
    const text = squeeze(query.get("op") ?? "");
    const status = query.get("status");
    const hasStatus = (cell) => !cell.hidden && cell.classList.contains(`oa-${status}`);
    const shown = showRows(
      table,
      (row) =>
        squeeze(row.dataset.text).includes(text) && (!status || [...row.cells].some(hasStatus)),
    );
    form.querySelector("output").value = shown ? count(shown, "op") : "No op matches";
  });
}
