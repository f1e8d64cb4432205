// The KV-cache page's filters: K type, V type and head size.
import { showRows } from "./rows.js";
import { count, spelled } from "./site.js";
import { bindForm } from "./url-state.js";

export function start(form) {
  const table = document.getElementById("matrix");
  const apply = (query) => {
    const allows = (name, value) => !query.has(name) || spelled(query.get(name), [value]);
    const shown = showRows(
      table,
      ({ dataset }) =>
        allows("type_K", dataset.k) && allows("type_V", dataset.v) && allows("head", dataset.head),
    );
    form.querySelector("output").value = shown
      ? count(shown, "combination")
      : "Not probed on any backend, so support is unknown.";
  };
  bindForm(form, apply, JSON.parse(form.dataset.cacheFilter));
}
