// One page of cases, and the command behind each verdict.
import { has, unpack } from "./case-sets.js";
import { element, LOAD_FAILED, load } from "./site.js";

const LOOKS = {
  yes: ["oa-full", "✓", "accepts"],
  no: ["oa-none", "✕", "refuses"],
  conflict: ["oa-partial", "!", "both accepts and refuses"],
};

export function caseTable(op, keys, backends, positions) {
  const headings = [...keys.map(({ key }) => key), ...backends.map(({ name }) => name)];
  const rows = positions.map((position) =>
    element(
      "tr",
      {},
      keys.map(({ values }) => element("td", {}, values.find(([, set]) => has(set, position))[0])),
      backends.map((backend) => verdictCell(op, backend, position)),
    ),
  );
  const head = headings.map((text) => element("th", { scope: "col" }, text));
  return element(
    "table",
    { class: "oa-cases" },
    element("thead", {}, element("tr", {}, head)),
    element("tbody", {}, rows),
  );
}

function verdictCell(op, { name, sets }, position) {
  const verdict = Object.keys(LOOKS).find((each) => has(sets[each], position));
  if (!verdict) return element("td", { class: "oa-unprobed", title: `Not probed on ${name}` }, "?");
  const [css, glyph, verb] = LOOKS[verdict];
  const button = element(
    "button",
    {
      type: "button",
      "aria-label": `${name} ${verb} this case: show the command`,
      click: () => showCommand(button.closest("tr"), op, name, position),
    },
    glyph,
  );
  return element("td", { class: css }, button);
}

async function showCommand(row, op, backend, position) {
  const text = await load(`commands/${op}`).then(
    (data) => commandFor(data, backend, position),
    () => LOAD_FAILED,
  );
  row.parentNode?.querySelector("tr:has(.oa-copy)")?.remove();
  const copy = element("button", { type: "button", "data-copy": "" }, "Copy");
  const box = element("div", { class: "oa-copy" }, element("code", {}, text), copy);
  row.after(element("tr", {}, element("td", { colspan: row.cells.length }, box)));
}

// A case can have several spellings; the command needs the one in this backend's table.
function commandFor({ prefixes, users, cases, selectors }, backend, position) {
  const spellings = unpack(users[backend]);
  const spelling = cases.findIndex((each, at) => each === position && has(spellings, at));
  return `${prefixes[backend]} ${selectors[spelling]}`;
}
