// The explorer's filters. Each control is built once, and `update` refreshes its counts.
import { queryKey, size, standing, VERDICTS } from "./case-sets.js";
import { element, setText, thousands } from "./site.js";

const MOST_BUTTONS = 32;
const MOST_OPTIONS = 500;

export const shown = (value) => (value === "" ? "not given" : value);

// `change(name, values)` replaces one filter.
export function backendPicker(backend, change) {
  const name = `on.${backend.key}`;
  const wasRun = backend.sets.passed | backend.sets.failed;
  const verdicts = VERDICTS.filter((each) => wasRun || (each !== "passed" && each !== "failed"));
  const tally = element("span", {}, "");
  const select = element(
    "select",
    {
      "aria-label": `Verdict on ${backend.name}`,
      input: () => change(name, select.value ? [select.value] : []),
    },
    new Option("any", ""),
    verdicts.map((verdict) => new Option(verdict)),
  );
  return {
    node: element("label", {}, element("b", {}, backend.name), tally, select),
    update(query, passing) {
      const { status, text } = standing(backend, passing());
      tally.className = `oa-${status}`;
      setText(tally, text);
      select.value = query.get(name) ?? "";
    },
  };
}

export function facet({ key, label, names, values }, change) {
  const name = queryKey(key);
  const meaning = (value) => names[value || "absent"];
  const worded = (value) => (meaning(value) ? `${shown(value)} (${meaning(value)})` : shown(value));
  const build = values.length > MOST_BUTTONS ? valueList : valueButtons;
  const control = build(name, values, worded, change);
  const title = [element("code", {}, key), element("small", {}, label)];
  return {
    node: element(
      "div",
      { class: "oa-facet", role: "group", "aria-label": key },
      element("span", {}, title),
      element("div", {}, control.nodes),
    ),
    // A value's count leaves out its own key's filter: it is what choosing the value would give.
    update: (query, passing) => control.update(query.getAll(name), passing(name)),
  };
}

function valueButtons(name, values, worded, change) {
  let chosen = [];
  const toggle = (value) =>
    change(
      name,
      chosen.includes(value) ? chosen.filter((other) => other !== value) : [...chosen, value],
    );
  const nodes = values.map(([value]) =>
    element(
      "button",
      { type: "button", click: () => toggle(value) },
      `${worded(value)} `,
      element("small", {}, ""),
    ),
  );
  return {
    nodes,
    update(now, cases) {
      chosen = now;
      for (const [at, [value, set]] of values.entries()) {
        const matching = size(set & cases);
        setText(nodes[at].lastChild, thousands(matching));
        nodes[at].dataset.empty = matching === 0;
        nodes[at].setAttribute("aria-pressed", chosen.includes(value));
      }
    },
  };
}

function valueList(name, values, worded, change) {
  const select = element("select", {
    "aria-label": name,
    input: () => change(name, select.selectedIndex ? [select.value] : []),
  });
  return {
    nodes: [select],
    update(chosen, cases) {
      const options = values
        .filter(([value, set]) => set & cases || chosen.includes(value))
        .filter(([value], at) => at < MOST_OPTIONS || chosen.includes(value))
        .map(([value, set]) => {
          const text = `${worded(value)} (${thousands(size(set & cases))})`;
          return new Option(text, value, false, chosen.includes(value));
        });
      select.replaceChildren(new Option(`any of ${thousands(values.length)} values`), ...options);
    },
  };
}
