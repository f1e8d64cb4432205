// Two backends side by side, counted from each op's patterns of verdicts (a letter a backend).
import { count, element, LOAD_FAILED, load, root, thousands, withCode } from "./site.js";
import { bindForm } from "./url-state.js";

export async function start(container) {
  const form = container.querySelector("form");
  const output = form.querySelector("output");
  const data = await load("compare").catch(() => output.append(LOAD_FAILED));
  if (!data) return;

  bindForm(form, (query) => {
    const [a, b] = ["a", "b"].map((side) =>
      data.backends.findIndex(({ key }) => key === query.get(side)),
    );
    for (const dated of container.querySelectorAll("[data-dated]")) {
      dated.hidden = ![...query.values()].includes(dated.dataset.dated);
    }
    const sides = container.querySelector(".oa-sides");
    if (a < 0 || b < 0 || a === b) {
      const absent = a < 0 ? query.get("a") : b < 0 && query.get("b");
      output.value = absent ? `There is no table for ${absent}.` : "Pick two different backends.";
      sides.replaceChildren();
      return;
    }
    const [ahead, behind] = [tally(data, a, b), tally(data, b, a)];
    const total = (rows, field) => rows.reduce((sum, row) => sum + row[field], 0);
    const differing = total(ahead, "taken") + total(behind, "taken");
    output.value = `Both probed ${count(total(ahead, "shared"), "case")}; they differ on ${thousands(differing)}.`;
    sides.replaceChildren(
      side(ahead, data.backends[a], data.backends[b]),
      side(behind, data.backends[b], data.backends[a]),
    );
  });
}

// By op, the cases that the first backend takes and the second refuses. Both are places in the data.
function tally({ backends, ops }, first, second) {
  return ops.map(({ name, url, patterns, rules }) => {
    const why = difference(rules[backends[second].name], first);
    const row = { name, url, why, shared: 0, taken: 0 };
    for (const [pattern, cases] of Object.entries(patterns)) {
      if (pattern[first] !== "-" && pattern[second] !== "-") row.shared += cases;
      if (pattern[first] === "y" && pattern[second] === "n") row.taken += cases;
    }
    return row;
  });
}

// The refuser's rule, without the clauses whose cases the taker refuses too.
function difference(rule, taker) {
  if (!rule) return "Refuses every probed case.";
  const clauses = rule.clauses.filter(([, takers]) => takers.includes(taker));
  if (!clauses.length) return "No simple rule describes these cases.";
  return `${rule.lead} ${clauses.map(([text]) => text).join("; or ")}.`;
}

function side(rows, taker, refuser) {
  const link = (row, text, ours, theirs) => {
    const query = new URLSearchParams({ [`on.${taker.key}`]: ours, [`on.${refuser.key}`]: theirs });
    return element("a", { href: new URL(`${row.url}?${query}#cases`, root) }, text);
  };
  const number = (tag, content) => element(tag, { class: "oa-number" }, content);
  const differing = rows.filter((row) => row.taken);
  const body = differing.map((row) =>
    element(
      "tr",
      {},
      element("th", { scope: "row" }, element("a", { href: new URL(row.url, root) }, row.name)),
      number("td", link(row, thousands(row.taken), "yes", "no")),
      number("td", link(row, thousands(row.shared), "probed", "probed")),
      element("td", { class: "oa-aside" }, withCode(row.why)),
    ),
  );
  const head = element(
    "tr",
    {},
    element("th", {}, "Op"),
    number("th", "Cases"),
    number("th", "Both probed"),
    element("th", {}, `On ${refuser.name}`),
  );
  const size = element("small", {}, count(differing.length, "op"));
  return element(
    "div",
    {},
    element("h2", {}, `${taker.name} takes, ${refuser.name} refuses `, size),
    body.length
      ? element(
          "table",
          { class: "oa-table" },
          element("thead", {}, head),
          element("tbody", {}, body),
        )
      : element("p", {}, "No such case."),
  );
}
