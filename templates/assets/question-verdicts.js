// The short answer behind a link of the question box, from the data that its page would load.

import { understand } from "./case-filters.js";
import { Cases, standing } from "./case-sets.js";
import { answerNumber } from "./model-choices.js";
import { load } from "./site.js";

// What needs attention comes first.
const ORDER = ["failing", "fails", "none", "partial", "unprobed", "plain", "full"];

export function urgency(verdict) {
  const classes = verdict?.css.split(" ") ?? ["oa-plain"];
  return ORDER.findIndex((name) => classes.includes(`oa-${name}`));
}

// Returns { css, text }, or nothing where only the page can answer.
export async function verdictFor({ reading, column, url }, names) {
  if (!url || reading.unknown) return undefined;
  if (reading.kind === "op") return ofOp(reading, column);
  return reading.kind === "model" && column ? ofModel(reading, column, names) : undefined;
}

async function ofOp({ op, filters }, column) {
  const data = await load(`cases/${op.slug}`);
  const cases = new Cases(data);
  const { query, ignored } = understand(new URLSearchParams(filters), cases);
  const selected = cases.passingAll(cases.filters(query));
  const aside = ignored.length ? `, ignoring ${ignored.join(", ")}` : "";
  if (column) {
    const backend = cases.backends.find(({ key }) => key === column.key);
    const { status, text } = standing(backend, selected);
    const words = status === "unprobed" ? text : `accepts ${text}`;
    return { css: `oa-${status}`, text: words + aside };
  }
  return selected ? undefined : { css: "oa-unprobed", text: `not probed${aside}` };
}

async function ofModel({ model, quant, cache }, column, { quants, caches, usualChoice }) {
  const { looks, models } = await load("models");
  const chosen = { quant: quant ?? usualChoice.quant, cache: cache ?? usualChoice.cache };
  const places = [
    quants.findIndex(({ name }) => name === chosen.quant),
    caches.indexOf(chosen.cache),
  ];
  if (!Object.hasOwn(models, model.id) || places.includes(-1)) return undefined;
  const [css, , meaning] = looks[answerNumber(models[model.id][column.position], ...places)];
  return { css, text: `${meaning} (Inferred, for ${chosen.quant} with cache ${chosen.cache}.)` };
}
