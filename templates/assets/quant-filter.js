// Narrows the weight types to those that the files of one quantisation hold.

import { showRows } from "./rows.js";
import { bindForm } from "./url-state.js";

export function start(form) {
  const table = document.getElementById("matrix");
  const probed = [...table.querySelectorAll("[data-type]")].map(({ dataset }) => dataset.type);
  bindForm(form, (query) => {
    const types = form.elements.quant.selectedOptions[0].dataset.types?.split(" ");
    showRows(table, ({ dataset }) => !types || types.includes(dataset.type));
    const missing = types?.filter((name) => !probed.includes(name)) ?? [];
    form.querySelector("output").value =
      (types ? `${query.get("quant")} files hold ${types.join(", ")}.` : "") +
      (missing.length ? ` No table probed ${missing.join(", ")}.` : "");
  });
}
