// Two backends side by side, counted from each op's patterns of verdicts (a letter a backend).
import { count, element, LOAD_FAILED, load, root, thousands } from "./site.js";
import { bindForm } from "./url-state.js";

export async function start(container) {
  const form = container.querySelector("form");
  const output = form.querySelector("output");
  const data = await load("compare").catch(() => output.append(LOAD_FAILED));
  if (!data) return;

  bindForm(form, (query) => {
    const [a, b] = [query.get("a"), query.get("b")];
    const absent = [a, b].find((name) => !data.backends.includes(name));
    const sides = container.querySelector(".oa-sides");
    if (absent || a === b) {
      output.value = absent ? `There is no table for ${absent}.` : "Pick two different backends.";
      sides.replaceChildren();
      return;
    }
    const [ahead, behind] = [tally(data, a, b), tally(data, b, a)];
    const total = (rows, field) => rows.reduce((sum, row) => sum + row[field], 0);
    const differing = total(ahead, "taken") + total(behind, "taken");
    output.value = `Both probed ${count(total(ahead, "shared"), "case")}; they differ on ${thousands(differing)}.`;
    sides.replaceChildren(side(ahead, a, b), side(behind, b, a));
  });
}

function tally({ backends, ops }, taker, refuser) {
  const [first, second] = [backends.indexOf(taker), backends.indexOf(refuser)];
  return ops.map(({ name, url, patterns }) => {
    const row = { name, url, shared: 0, taken: 0 };
    for (const [pattern, cases] of Object.entries(patterns)) {
      if (pattern[first] !== "-" && pattern[second] !== "-") row.shared += cases;
      if (pattern[first] === "y" && pattern[second] === "n") row.taken += cases;
    }
    return row;
  });
}

function side(rows, taker, refuser) {
  const link = (row, text, ours, theirs) => {
    const query = new URLSearchParams({ [`on.${taker}`]: ours, [`on.${refuser}`]: theirs });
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
    ),
  );
  const head = element(
    "tr",
    {},
    element("th", {}, "Op"),
    number("th", "Cases"),
    number("th", "Both probed"),
  );
  const size = element("small", {}, count(differing.length, "op"));
  return element(
    "div",
    {},
    element("h2", {}, `${taker} takes, ${refuser} refuses `, size),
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
