// Narrows the list of commits to an op, a backend or a PR.

import { loadOpMatcher } from "./op-names.js";
import { count } from "./site.js";
import { bindForm } from "./url-state.js";

export async function start(form) {
  const matchesOp = await loadOpMatcher();
  const events = [...document.querySelectorAll(".oa-event")];
  bindForm(form, (query) => {
    const [op, backend] = [query.get("op"), query.get("backend")];
    const pr = query.get("pr")?.replace(/\D/g, "");
    const passes = ({ dataset }) =>
      (!backend || dataset.backend === backend) &&
      (!op || (dataset.ops ?? "").split(" ").some((name) => matchesOp(op, { name })));
    for (const event of events) {
      const entries = [...event.querySelectorAll(".oa-entry")];
      for (const entry of entries) {
        entry.hidden = !passes(entry);
        entry.open = Boolean(op || pr);
      }
      event.hidden = entries.every(({ hidden }) => hidden) || (pr && event.dataset.pr !== pr);
    }
    const shown = events.filter(({ hidden }) => !hidden).length;
    form.querySelector("output").value = shown ? count(shown, "commit") : "No commit matches";
  });
}
