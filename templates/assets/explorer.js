// The case explorer on an op's page. The address holds its whole state.
import { Cases, filterNames, positions, size } from "./case-sets.js";
import { backendPicker, facet, shown, standing } from "./explorer-controls.js";
import { caseTable } from "./explorer-table.js";
import { count, element, LOAD_FAILED, load, thousands } from "./site.js";
import { align, saveQuery } from "./url-state.js";

const PAGE_SIZE = 20;
const NOT_PROBED = "Not probed: no case matches these filters, so support is unknown.";

export function start(container) {
  const open = () =>
    load(`cases/${container.dataset.explorer}`).then(
      (data) => explore(container, data),
      () => container.append(LOAD_FAILED),
    );
  if (filterNames(new URLSearchParams(location.search)).length) return open();
  const watcher = new IntersectionObserver((entries) => {
    if (!entries.some((entry) => entry.isIntersecting)) return;
    watcher.disconnect();
    open();
  });
  watcher.observe(container);
}

function explore(container, data) {
  const cases = new Cases(data);
  let query = align(new URLSearchParams(location.search), data.renames);
  let first = 0;

  function show(newQuery) {
    [query, first] = [newQuery, 0];
    saveQuery(query);
    draw();
  }

  function change(name, values) {
    const changed = new URLSearchParams(query);
    changed.delete(name);
    for (const value of values) changed.append(name, value);
    show(changed);
  }

  function turn(pages) {
    first += pages * PAGE_SIZE;
    draw();
  }

  const button = (text, click) => element("button", { type: "button", click }, text);
  const varying = cases.keys.filter(({ values }) => values.length > 1);
  const constant = cases.keys.filter(({ values }) => values.length === 1);
  const pickers = cases.backends.map((backend) => backendPicker(backend, change));
  const facets = varying.map((key) => facet(key, change));
  const differ = element("input", {
    type: "checkbox",
    input: () => change("view.differ", differ.checked ? ["1"] : []),
  });
  const status = element("output", { "aria-live": "polite" });
  const active = element("div", { class: "oa-filters" });
  const [previous, next] = [button("Previous", () => turn(-1)), button("Next", () => turn(1))];
  const results = element("div", {
    class: "oa-scroll oa-many",
    role: "region",
    "aria-label": "Cases",
    tabindex: 0,
  });
  const table = caseTable(container.dataset.explorer, varying, cases.backends, PAGE_SIZE);
  results.append(table.node);
  const always = constant.map(({ key, values }) => `${key}=${values[0][0]}`).join(", ");
  const hint = `Select a verdict for the command that reproduces it.${always && ` Every case has ${always}.`}`;
  container.replaceChildren(
    element(
      "div",
      { class: "oa-pickers" },
      pickers.map(({ node }) => node),
    ),
    element(
      "div",
      { class: "oa-facets" },
      facets.map(({ node }) => node),
    ),
    active,
    element(
      "div",
      { class: "oa-filters" },
      element("label", {}, differ, "Backends differ"),
      previous,
      next,
      status,
    ),
    results,
    element("p", { class: "oa-aside" }, hint),
  );

  function draw() {
    const filters = cases.filters(query);
    const passing = (except) => cases.passingAll(filters, except);
    const matching = passing();
    const total = size(matching);
    for (const control of [...pickers, ...facets]) control.update(query, passing);
    differ.checked = query.has("view.differ");
    const page = positions(matching, first, PAGE_SIZE);
    previous.disabled = first === 0;
    next.disabled = first + PAGE_SIZE >= total;
    status.value = total
      ? `${thousands(first + 1)} to ${thousands(first + page.length)} of ${count(total, "case")}`
      : whyEmpty(cases, filters);
    table.update(page);
    const names = [...filters.keys()];
    const removers = names.map((name) =>
      button(`${describe(query, name)} ✕`, () => change(name, [])),
    );
    if (names.length > 1) removers.push(button("Clear all", () => show(new URLSearchParams())));
    active.replaceChildren(...removers);
    summarise(cases, query, filters);
  }

  draw();
  // A link to a figure on this same page filters in place.
  container.closest("section").addEventListener("click", (event) => {
    const link = event.target.closest("a[href$='#cases']");
    if (link?.pathname !== location.pathname || event.ctrlKey || event.metaKey || event.shiftKey)
      return;
    event.preventDefault();
    event.stopPropagation();
    history.pushState(null, "", link.href);
    show(new URLSearchParams(link.search));
    document.getElementById("cases").scrollIntoView();
  });
  addEventListener("popstate", () => {
    if (container.isConnected) show(align(new URLSearchParams(location.search), data.renames));
  });
  // The page has grown since the browser scrolled to its anchor.
  if (location.hash === "#cases") document.getElementById("cases").scrollIntoView();
}

const isVerdictFilter = (name) => name.startsWith("on.") || name === "view.differ";

function describe(query, name) {
  const values = query.getAll(name).map(shown).join(" or ");
  if (name === "view.differ") return "backends differ";
  if (name === "any.type") return `type ${values}`;
  return name.startsWith("on.")
    ? `${name.slice(3)}: ${values}`
    : `${name.replace(/^\./, "")}=${values}`;
}

function byParameters(cases, filters) {
  return cases.passingAll(new Map([...filters].filter(([name]) => !isVerdictFilter(name))));
}

// Cases that were probed but got another verdict are not unknown.
function whyEmpty(cases, filters) {
  const asked = cases.backends.filter(({ name }) => filters.has(`on.${name}`));
  const probed = asked.reduce((set, { sets }) => set & sets.probed, byParameters(cases, filters));
  return probed ? "No case has these verdicts. Any other case was not probed." : NOT_PROBED;
}

// The answer to a question such as "q4_K on Vulkan", above the counts that cover all cases.
function summarise(cases, query, filters) {
  const notice = document.querySelector("[data-selection]");
  const names = [...filters.keys()].filter((name) => !isVerdictFilter(name));
  if (!notice) return;
  notice.hidden = names.length === 0 || location.hash === "#cases";
  const selected = byParameters(cases, filters);
  const asked = cases.backends.filter(({ name }) => filters.has(`on.${name}`));
  const answers = (asked.length ? asked : cases.backends).map(
    (backend) => `${backend.name} ${standing(backend, selected).text}`,
  );
  notice.replaceChildren(
    `Cases accepted with ${names.map((name) => describe(query, name)).join(", ")}: `,
    element("b", {}, answers.join(", ")),
    ". ",
    cases.passingAll(filters) ? element("a", { href: `${location.search}#cases` }, "See them") : "",
  );
}
