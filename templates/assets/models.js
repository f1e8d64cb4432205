// The selectors for quantisation and cache, on the heatmap of models and on a model's page.

import { answerNumber } from "./model-choices.js";
import { element, LOAD_FAILED, load, withCode } from "./site.js";
import { bindForm } from "./url-state.js";

export async function start(form) {
  const data = await load(form.dataset.models).catch(() => form.replaceChildren(LOAD_FAILED));
  if (!data) return;
  const { quant, cache } = form.elements;
  const draw = data.models ? drawAllModels : drawOneModel;
  bindForm(form, () => {
    const chosen = [quant, cache].filter((select) => !select.selectedOptions[0].defaultSelected);
    const query = Object.fromEntries(chosen.map(({ name, value }) => [name, value]));
    draw(data, quant, cache, query);
  });
}

function fillCell(cell, [css, text, meaning]) {
  const link = cell.firstElementChild;
  link.dataset.subject ??= link.getAttribute("aria-label").split(": ")[0];
  if (cell.className !== css) cell.className = css;
  if (link.textContent !== text) link.textContent = text;
  link.setAttribute("aria-label", `${link.dataset.subject}: ${meaning}`);
}

function setQuery(link, query) {
  link.search = new URLSearchParams(query);
}

function drawAllModels({ looks, models }, quant, cache, query) {
  for (const row of document.querySelectorAll("#matrix [data-model]")) {
    if (!Object.hasOwn(models, row.dataset.model)) continue;
    for (const [at, column] of models[row.dataset.model].entries()) {
      const number = answerNumber(column, quant.selectedIndex, cache.selectedIndex);
      fillCell(row.cells[at + 1], looks[number]);
    }
    for (const link of row.querySelectorAll("a")) setQuery(link, query);
  }
}

function drawOneModel({ verdicts, reasons, advice, columns }, quant, cache, query) {
  const rows = document.querySelectorAll(".oa-outcomes tbody tr");
  for (const [at, column] of columns.entries()) {
    const [look, numbers] =
      verdicts[answerNumber(column, quant.selectedIndex, cache.selectedIndex)];
    const own = numbers.map((number) => reasons[number]);
    const place = quant.selectedIndex * cache.length + cache.selectedIndex;
    fillOutcome(rows[at], look, own, advice[column.advice[place]] ?? "");
  }
  // Rows that were measured hold only for the types that the graph was exported with.
  const isRetyped = Object.keys(query).length > 0;
  for (const each of document.querySelectorAll("[data-as-exported]")) each.hidden = isRetyped;
  for (const each of document.querySelectorAll("[data-retyped]")) each.hidden = !isRetyped;

  const quants = [...quant.options].map(({ value }) => value);
  for (const row of document.querySelectorAll("#matrix [data-quant]")) {
    const place = quants.indexOf(row.dataset.quant);
    for (const [at, cell] of [...row.cells].slice(1).entries()) {
      const [look] = verdicts[answerNumber(columns[at], place, cache.selectedIndex)];
      fillCell(cell, look);
      setQuery(cell.firstElementChild, { ...query, quant: row.dataset.quant });
    }
  }
}

// This mirrors the row that pages/model.md.jinja writes for the usual choice.
function fillOutcome(row, [css, text, meaning], reasons, advice) {
  const link = (href, label, attributes = {}) =>
    href ? element("a", { href, ...attributes }, label) : label;
  const reason = ([op, words, ruleHref, casesHref, commits]) => {
    const name = { "aria-label": `The cases for ${op} on ${row.cells[0].textContent}` };
    const later = commits.flatMap(([commit, href]) => [" ", link(href, commit)]);
    return element(
      "li",
      {},
      link(ruleHref, op),
      " ",
      withCode(words),
      casesHref ? [" ", link(casesHref, "Cases", name)] : [],
      later.length
        ? [" ", element("span", { class: "oa-later" }, "may have changed since:", later)]
        : [],
    );
  };
  row.cells[1].replaceChildren(element("span", { class: `oa-pill ${css}` }, text));
  row.cells[2].replaceChildren(
    element("p", {}, `${meaning} ${advice}`),
    reasons.length ? element("ul", { class: "oa-reasons" }, reasons.map(reason)) : "",
  );
}
