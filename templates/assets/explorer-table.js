// One page of cases, and the command behind each verdict.
import { has, unpack } from "./case-sets.js";
import { element, LOAD_FAILED, load, setText } from "./site.js";

const LOOKS = {
  failed: ["oa-failing", "⚠", "computes a wrong result for this case: show the command"],
  passed: ["oa-full", "✓✓", "computes this case correctly: show the command"],
  yes: ["oa-full", "✓", "accepts this case: show the command"],
  no: ["oa-none", "✕", "refuses this case: show the command"],
  conflict: ["oa-partial", "!", "both accepts and refuses this case: show the command"],
  unprobed: ["oa-unprobed", "?", "did not probe this case"],
};

// A phone has room for the verdicts or the parameters, and the verdicts are the answer.
const inOrder = (parameters, verdicts) =>
  matchMedia("(width < 60em)").matches
    ? [...verdicts, ...parameters]
    : [...parameters, ...verdicts];

// The rows are built once and refilled, which is twice as quick as styling new ones.
export function caseTable(op, keys, backends, rowCount) {
  const heading = (text, css) => element("th", { scope: "col", class: css }, text);
  const head = inOrder(
    keys.map(({ key }) => heading(key, "oa-key")),
    backends.map(({ name }) => heading(name, "oa-backend")),
  );
  const rows = Array.from({ length: rowCount }, () => caseRow(op, keys, backends));
  const node = element(
    "table",
    { class: "oa-cases", keydown: ({ key }) => key === "Escape" && closeCommand(node) },
    element("thead", {}, element("tr", {}, head)),
    element(
      "tbody",
      {},
      rows.map((row) => row.node),
    ),
  );
  return {
    node,
    update(positions) {
      node.hidden = positions.length === 0;
      closeCommand(node);
      for (const [at, row] of rows.entries()) row.update(positions[at]);
    },
  };
}

function caseRow(op, keys, backends) {
  let shown;
  const values = keys.map(() => element("td", {}, ""));
  const buttons = backends.map((backend) =>
    element("button", { type: "button", click: () => showCommand(node, op, backend, shown) }, ""),
  );
  const node = element(
    "tr",
    {},
    inOrder(
      values,
      buttons.map((button) => element("td", {}, button)),
    ),
  );
  return {
    node,
    update(position) {
      shown = position;
      node.hidden = position === undefined;
      if (node.hidden) return;
      for (const [at, key] of keys.entries()) {
        setText(values[at], key.values[key.rankOf[position]][0]);
      }
      for (const [at, { name, sets }] of backends.entries()) {
        const verdict = Object.keys(LOOKS).find((each) => has(sets[each], position));
        const [css, glyph, says] = LOOKS[verdict];
        const button = buttons[at];
        if (button.textContent === glyph) continue;
        button.parentNode.className = css;
        button.disabled = verdict === "unprobed";
        button.setAttribute("aria-label", `${name} ${says}`);
        setText(button, glyph);
      }
    },
  };
}

function closeCommand(table) {
  const row = table.querySelector(".oa-copy")?.closest("tr");
  if (row?.contains(document.activeElement)) {
    row.previousElementSibling.querySelector("button:enabled").focus();
  }
  row?.remove();
}

async function showCommand(row, op, backend, position) {
  const text = await load(`commands/${op}`).then(
    (data) => commandFor(data, backend, position),
    () => LOAD_FAILED,
  );
  closeCommand(row.parentNode);
  const copy = element("button", { type: "button", "data-copy": "" }, "Copy");
  const box = element("div", { class: "oa-copy" }, element("code", {}, text), copy);
  row.after(element("tr", {}, element("td", { colspan: row.cells.length }, box)));
}

// A case can have several spellings; the command needs the one in this backend's table.
function commandFor({ prefixes, users, spellings }, { name, sets }, position) {
  const used = unpack(users[name]);
  const spelling = spellings.cases.findIndex((each, at) => each === position && has(used, at));
  const mode = has(sets.passed | sets.failed, position) ? "test" : "support";
  return `${prefixes[mode][name]} ${spellings.selectors[spelling]}`;
}
