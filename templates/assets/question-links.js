// From the readings of a question (question-readings.js) to the pages that answer them.

// Returns links: { label, url, problem, reading, column }. `url` is relative to the site, and a
// link with a `problem` does not answer what was asked, though its page may still be of use.
export function linksFor(reading, names) {
  const { backend, op } = reading;
  if (op?.members) {
    const members = names.ops.filter(({ name, url }) => url && op.members.includes(name));
    const problem = `${op.name} stands for several ops; the tables list each by its own name.`;
    return members.flatMap((each) =>
      linksFor({ ...reading, op: each }, names).map((link) => ({ ...link, problem })),
    );
  }
  const absent = [op, reading.type, backend, reading.other].filter(
    (each) => each && !each.url && !each.columns?.length,
  );
  const problem = absent.length ? noTable(absent.map(({ name }) => name)) : undefined;
  return (backend?.columns.length ? backend.columns : [undefined]).map((column) => {
    const { label, url, ...rest } = PAGES[reading.kind](reading, column, names);
    const isAboutColumn = column && reading.kind !== "backend" && reading.kind !== "compare";
    const full = isAboutColumn ? `${label} on ${column.name}` : label;
    return { label: full, url, reading, column, problem: problem ?? rest.problem };
  });
}

export const noTable = (names) =>
  `There is no table for ${names.join(" or for ")} here, so that is unknown.`;

function address(page, filters = [], anchor = "") {
  const query = new URLSearchParams(filters.filter(([, value]) => value !== undefined));
  return page && `${page}${query.size ? `?${query}` : ""}${anchor && `#${anchor}`}`;
}

function described(filters, form = {}) {
  const own = filters.filter(([key]) => key !== "view.exact" && !(key in form));
  const terms = own.map(([key, value]) => (key === "any.type" ? value : `${key}=${value}`));
  return terms.length ? ` with ${terms.join(", ")}` : "";
}

const PAGES = {
  op({ op, filters, unknown }, column) {
    const verdict = filters.length && column ? [[`on.${column.key}`, "probed"]] : [];
    const isExact = filters.some(([key]) => key === "view.exact");
    return {
      label: op.name + described(filters, isExact ? {} : op.asWeight?.form),
      url: address(op.url, [...filters, ...verdict], column?.anchor),
      problem: unknown && `For ${op.name}, ${unknown}. Support is unknown.`,
    };
  },
  model({ model, quant, cache }, column, { quants, caches }) {
    const isQuant = !quant || quants.some(({ name }) => name === quant);
    const isCache = !cache || caches.includes(cache);
    const chosen = [
      ["quant", isQuant ? quant : undefined],
      ["cache", isCache ? cache : undefined],
    ];
    const words = [
      isQuant && quant && ` in ${quant}`,
      isCache && cache && ` with a ${cache} cache`,
    ];
    const problem = isQuant
      ? !isCache && `llama.cpp has no ${cache} cache.`
      : `No model file is named ${quant}. Choose a quantisation on the model's page.`;
    return {
      label: model.name + words.filter(Boolean).join(""),
      url: address(model.url, chosen, column?.anchor),
      problem: problem || undefined,
    };
  },
  cache: ({ filters }, column, { pages }) => ({
    label: `the KV cache${described(filters)}`,
    url: address(
      pages["kv-cache"],
      [...filters, ["backend", column?.key]],
      filters.length ? "detail" : "",
    ),
  }),
  quant: ({ quant }, column, { pages }) => ({
    label: `the types of ${quant.name} files (${quant.types.join(", ")})`,
    url: address(pages.types, [
      ["quant", quant.name],
      ["backend", column?.key],
    ]),
  }),
  type: ({ type }, column) => ({
    label: `the type ${type.name}`,
    url: address(type.url, [], column?.anchor),
  }),
  compare({ backend, other }, column, { pages }) {
    const [a, b] = [column, other.columns[0]];
    if (!(a && b)) return { label: (a ?? b ?? backend).name, url: (a ?? b)?.url };
    const pair = [
      ["a", a.key],
      ["b", b.key],
    ];
    return { label: `${a.name} compared with ${b.name}`, url: address(pages.compare, pair) };
  },
  pr({ number }, _, { pages, pullRequests }) {
    const isKnown = pullRequests.map(String).includes(number);
    return {
      label: `PR ${number}`,
      url: isKnown ? address(pages.changes, [["pr", number]], "commits") : undefined,
      problem: isKnown ? undefined : `The history on this site has no table from PR ${number}.`,
    };
  },
  gaps: (_, column, { pages }) => ({
    label: "what is left to implement",
    url: address(pages.gaps, [], column?.anchor),
  }),
  backend: ({ backend }, column) => ({ label: column?.name ?? backend.name, url: column?.url }),
};
