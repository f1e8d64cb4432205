// What the explorer says about a selection of cases.

import { size, standing } from "./case-sets.js";
import { shown } from "./explorer-controls.js";
import { count, element, thousands } from "./site.js";

const NOT_PROBED = "Not probed: no case matches these filters, so support is unknown.";
const VIEWS = { "view.differ": "backends differ", "view.exact": "nothing else set" };

const isVerdictFilter = (name) => name.startsWith("on.") || name === "view.differ";
const askedBackends = (cases, filters) =>
  cases.backends.filter(({ key }) => filters.has(`on.${key}`));
export const parameterFilters = (filters) =>
  new Map([...filters].filter(([name]) => !isVerdictFilter(name)));
const byParameters = (cases, filters) => cases.passingAll(parameterFilters(filters));

export function describe(query, name) {
  const values = query.getAll(name).map(shown).join(" or ");
  if (Object.hasOwn(VIEWS, name)) return VIEWS[name];
  if (name === "any.type") return `type ${values}`;
  if (name === "view.types") return values === "same" ? "equal types" : "different types";
  return name.startsWith("on.")
    ? `${name.slice(3)}: ${values}`
    : `${name.replace(/^\./, "")}=${values}`;
}

// Why no case matches. Cases that were probed and got another verdict are not unknown.
export function whyEmpty(cases, filters) {
  const selected = byParameters(cases, filters);
  if (!selected) return NOT_PROBED;
  const asked = askedBackends(cases, filters);
  if (!asked.length) return "No case matches: the backends agree on every case that they share.";
  const names = asked.map(({ name }) => name).join(" and ");
  const common = (verdict) => asked.reduce((set, { sets }) => set & sets[verdict], selected);
  const shared = common("probed");
  if (!shared) {
    const silent = asked.filter(({ sets }) => !(sets.probed & selected)).map(({ name }) => name);
    return silent.length
      ? `Not probed on ${silent.join(" and ")}, so support there is unknown.`
      : `No case matches: ${names} probed no case in common.`;
  }
  const who = ["it", "both"][asked.length - 1] ?? "all";
  const scope = `the ${count(size(shared), "case")} that ${who} probed`;
  for (const [verdict, verb] of Object.entries({ yes: "accept", no: "refuse" })) {
    if (common(verdict) === shared) {
      return `No case matches. ${names} ${verb}${asked.length > 1 ? "" : "s"} ${scope}.`;
    }
  }
  const accepted = asked.map(
    ({ name, sets }) => `${name} accepts ${thousands(size(sets.yes & shared))}`,
  );
  return `No case matches. Of ${scope}, ${accepted.join(" and ")}.`;
}

// The answer to a question such as "q4_K on Vulkan", above the counts that cover all cases.
export function summarise(notice, cases, query, filters) {
  const names = [...filters.keys()].filter((name) => !isVerdictFilter(name));
  notice.hidden = names.length === 0;
  const selected = byParameters(cases, filters);
  const asked = askedBackends(cases, filters);
  const answers = (asked.length ? asked : cases.backends).map(
    (backend) => `${backend.name} ${standing(backend, selected).text}`,
  );
  notice.replaceChildren(
    `Cases accepted with ${names.map((name) => describe(query, name)).join(", ")}: `,
    element("b", {}, answers.join(", ")),
    ". ",
    cases.passingAll(filters) ? element("a", { href: `?${query}#cases` }, "See them") : "",
  );
}
