// The case explorer on an op's page. The address holds its whole state.

import { understand } from "./case-filters.js";
import { Cases } from "./case-sets.js";
import { backendPicker, facet } from "./explorer-controls.js";
import { caseTable } from "./explorer-table.js";
import { describe, parameterFilters, summarise, whyEmpty } from "./explorer-words.js";
import { notifyIgnored } from "./notices.js";
import { savedPlace } from "./place.js";
import { count, element, LOAD_FAILED, load, thousands } from "./site.js";
import { claim, FOREIGN, saveQuery } from "./url-state.js";

const PAGE_SIZE = 20;
const PAGE_KEY = "view.page";

const isOwn = (key) => !FOREIGN.test(key) && key.toLowerCase() !== "backend";
const ownTerms = () => [...new URLSearchParams(location.search)].filter(([key]) => isOwn(key));

export function start(container) {
  const open = () =>
    load(`cases/${container.dataset.explorer}`).then(
      (data) => explore(container, new Cases(data)),
      () => container.append(LOAD_FAILED),
    );
  claim(ownTerms().map(([key]) => key));
  // Opening makes the page longer, which must happen before it is scrolled to a place further down.
  const isFurtherDown = /^#(cases|models|changes|share)$/i.test(location.hash) || savedPlace();
  if (ownTerms().length || isFurtherDown) return open();
  const watcher = new IntersectionObserver((entries) => {
    if (!entries.some((entry) => entry.isIntersecting)) return;
    watcher.disconnect();
    open();
  });
  watcher.observe(container);
}

function explore(container, cases) {
  let [query, page] = [new URLSearchParams(), 0];
  const view = build(container, cases, { change, turn });

  function readAddress() {
    const asked = new URLSearchParams(ownTerms());
    page = Math.max(0, Math.trunc(Number(asked.get(PAGE_KEY))) - 1) || 0;
    asked.delete(PAGE_KEY);
    const understood = understand(asked, cases);
    query = understood.query;
    draw();
    return understood.ignored;
  }

  function save() {
    draw();
    const terms = [...query, ...(page ? [[PAGE_KEY, page + 1]] : [])];
    saveQuery(terms, isOwn, "#cases");
  }

  function change(name, values) {
    query.delete(name);
    for (const value of values) query.append(name, value);
    page = 0;
    save();
  }

  function turn(pages) {
    page += pages;
    save();
  }

  function remove(names) {
    for (const name of names) query.delete(name);
    page = 0;
    save();
    // The button that had the focus has gone.
    (view.active.querySelector("button") ?? view.status).focus({ preventScroll: true });
  }

  function draw() {
    const filters = cases.filters(query);
    // Where the verdicts asked for leave no case, the counts are of the parameters alone.
    const counted = cases.passingAll(filters) ? filters : parameterFilters(filters);
    for (const control of view.controls) {
      control.update(query, (except) => cases.passingAll(counted, except));
    }
    view.differ.checked = query.has("view.differ");

    const matching = cases.inOrder(cases.passingAll(filters));
    page = Math.min(page, Math.max(0, Math.ceil(matching.length / PAGE_SIZE) - 1));
    const first = page * PAGE_SIZE;
    const shown = matching.slice(first, first + PAGE_SIZE);
    view.previous.disabled = page === 0;
    view.next.disabled = first + PAGE_SIZE >= matching.length;
    view.status.value = shown.length
      ? `${thousands(first + 1)} to ${thousands(first + shown.length)} of ${count(matching.length, "case")}`
      : whyEmpty(cases, filters);
    view.table.update(shown);

    const names = [...filters.keys()];
    const removers = names.map((name) =>
      button(`${describe(query, name)} ✕`, () => remove([name])),
    );
    if (names.length > 1) removers.push(button("Clear all", () => remove(names)));
    view.active.replaceChildren(...removers);
    const notice = document.querySelector("[data-selection]");
    if (notice) summarise(notice, cases, query, filters);
  }

  notifyIgnored(readAddress());
  addEventListener("popstate", () => container.isConnected && readAddress());

  // A link to a figure on this same page filters in place.
  container.closest("section").addEventListener("click", (event) => {
    const link = event.target.closest("a[href^='?'][href$='#cases']");
    if (!link || event.ctrlKey || event.metaKey || event.shiftKey) return;
    event.preventDefault();
    event.stopPropagation();
    history.pushState(null, "", link.href);
    readAddress();
    save();
    document.getElementById("cases").scrollIntoView();
  });
}

const button = (text, click) => element("button", { type: "button", click }, text);

// Creates the explorer's elements, and returns those that change.
function build(container, cases, { change, turn }) {
  const varying = cases.keys.filter(({ values }) => values.length > 1);
  const constant = cases.keys.filter(({ values }) => values.length === 1);
  const pickers = cases.backends.map((backend) => backendPicker(backend, change));
  const facets = varying.map((key) => facet(key, change));
  const differ = element("input", {
    type: "checkbox",
    input: () => change("view.differ", differ.checked ? ["1"] : []),
  });
  const status = element("output", { "aria-live": "polite", tabindex: -1 });
  const active = element("div", { class: "oa-filters" });
  const [previous, next] = [button("Previous", () => turn(-1)), button("Next", () => turn(1))];
  const table = caseTable(container.dataset.explorer, varying, cases.backends, PAGE_SIZE);
  const always = constant.map(({ key, values }) => `${key}=${values[0][0]}`).join(", ");
  const hint = `Select a verdict for the command that reproduces it.${always && ` Every case has ${always}.`}`;
  const nodes = (controls) => controls.map(({ node }) => node);
  const scroller = {
    class: "oa-scroll oa-many",
    role: "region",
    "aria-label": "Cases",
    tabindex: 0,
  };
  // The cases come before the facets, so that a shared link opens on them.
  container.replaceChildren(
    element("div", { class: "oa-pickers" }, nodes(pickers)),
    active,
    element(
      "div",
      { class: "oa-filters" },
      element("label", {}, differ, "Backends differ"),
      previous,
      next,
      status,
    ),
    element("div", scroller, table.node),
    element("p", { class: "oa-aside" }, hint),
    element("div", { class: "oa-facets" }, nodes(facets)),
  );
  return { controls: [...pickers, ...facets], differ, status, active, previous, next, table };
}
