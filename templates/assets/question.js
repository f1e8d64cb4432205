// From a question or a pasted log line to a page. It recognises names, not message formats.

const LONGEST_NAME = 5;
const squeeze = (text) => text.toLowerCase().replace(/[^a-z0-9]/g, "");
const LOG_WORDS = new Set([
  "ERROR",
  "WARN",
  "WARNING",
  "INFO",
  "DEBUG",
  "FAIL",
  "GPU",
  "NOT",
  "SUPPORTED",
]);

// Returns { url } relative to the site, or { message, choices: [{ name, url }] }.
export function answer(text, names) {
  const question = text.slice(0, 4000);
  const exact = question.match(/\b(\w+)\((\w+=[^\s()]*)\)/);
  const prose = exact ? question.replace(exact[2], "") : question;
  const umbrellas = Object.entries(names.umbrellas).map(([name, members]) => ({
    name,
    members,
    aliases: [],
  }));
  // The CPU is often named only as the fallback.
  const backends = mentions(prose, names.backends, true).map(({ entry }) => entry);
  const backend = backends.find(({ name }) => name !== "CPU") ?? backends[0];
  const [type] = mentions(prose, names.types).map(({ entry }) => entry);
  const [best] = mentions(prose, [...names.ops, ...umbrellas]).sort((a, b) => b.weight - a.weight);
  const stranger = unknownOp(prose, names);
  const op = stranger && !(best?.weight >= 100) ? { name: stranger } : best?.entry;

  const filters = new URLSearchParams(
    exact ? items(exact[2]) : type ? { "any.type": type.name } : {},
  );
  if (filters.size && backend?.url) filters.set(`on.${backend.name}`, "probed");
  const opUrl = ({ url }) =>
    url + (filters.size ? `?${filters}` : "") + (backend?.url ? `#${backend.anchor}` : "");
  const target = op?.url ? { name: op.name, url: opUrl(op) } : undefined;

  const absent = [op?.members ? undefined : op, backend, op ? undefined : type].filter(
    (each) => each && !each.url,
  );
  const apology = absent.map(
    ({ name }) => `There is no table for ${name} here, so its support is unknown.`,
  );
  if (op?.members) {
    const members = names.ops.filter(({ name, url }) => url && op.members.includes(name));
    return {
      message: [
        ...apology,
        `${op.name} stands for several ops; the tables list each by its own name.`,
      ].join(" "),
      choices: members.map((member) => ({ name: member.name, url: opUrl(member) })),
    };
  }
  if (absent.length) {
    return {
      message: apology.join(" "),
      choices: [target, backend, type].filter((each) => each?.url),
    };
  }
  if (target) return { url: target.url };
  if (/\bkv\b|kv.?cache|cache.?type|\B-ct[kv]\b/i.test(prose)) {
    return {
      url: names.kvCache + (type ? `?${new URLSearchParams({ type_K: type.name })}#detail` : ""),
    };
  }
  if (type) return { url: type.url + (backend ? `#${backend.anchor}` : "") };
  if (
    backends.length === 2 &&
    backends.every(({ url }) => url) &&
    /\b(vs|versus|compare)\b/i.test(prose)
  ) {
    return {
      url: `${names.compare}?${new URLSearchParams({ a: backends[0].name, b: backends[1].name })}`,
    };
  }
  if (backend) return { url: backend.url };
  return similarOps(question, names);
}

function items(params) {
  return [...params.matchAll(/(\w+)(?:=(\[[^\]]*\]|[^,]*))?/g)].map(([, key, value]) => [
    key,
    value ?? "1",
  ]);
}

// Each entry that the text names, in order, weighted by how deliberate the mention looks.
function mentions(text, entries, numbered = false) {
  const known = new Map(
    entries.flatMap((entry) =>
      [entry.name, ...entry.aliases].map((name) => [squeeze(name), entry]),
    ),
  );
  const words = [...text.matchAll(/[A-Za-z0-9]+/g)];
  const found = new Map();
  for (let start = 0; start < words.length; start++) {
    for (let length = Math.min(LONGEST_NAME, words.length - start); length > 0; length--) {
      const [from, last] = [words[start].index, words[start + length - 1]];
      const spelled = text.slice(from, last.index + last[0].length);
      const key = squeeze(spelled);
      const entry = known.get(key) ?? (numbered ? known.get(key.replace(/\d+$/, "")) : undefined);
      if (!entry || !/^[A-Za-z0-9]+(?:[ _-][A-Za-z0-9]+)*$/.test(spelled)) continue;
      const before = text.slice(0, from).match(/\w*$/)[0];
      const after = text.slice(from + spelled.length).match(/^\w*/)[0];
      const alone = !after && /^(ggml_((unary_|glu_)?op_)?)?$/i.test(before);
      const weight = key.length + (alone ? 40 : 0) + (alone && spelled === entry.name ? 60 : 0);
      // An umbrella op gives way to a sub-op that is named too.
      found.set(
        entry,
        Math.max(found.get(entry) ?? 0, entry.members ? Math.min(weight, 39) : weight),
      );
      start += length - 1;
      break;
    }
  }
  return [...found].map(([entry, weight]) => ({ entry, weight }));
}

// A word written like an op that no table and no catalog has.
function unknownOp(text, names) {
  const entries = [...names.ops, ...names.backends, ...names.types];
  const known = new Set(
    [
      ...entries.flatMap(({ name, aliases }) => [name, ...aliases]),
      ...Object.keys(names.umbrellas),
    ].map(squeeze),
  );
  const likeOps = text.matchAll(
    /(?:GGML_(?:UNARY_|GLU_)?OP_|\bop(?:eration)?\W{1,3}|['"(]|^\s*)([A-Z][A-Z0-9_]{2,})\b/g,
  );
  return [...likeOps]
    .map((match) => match[1])
    .find(
      (word) =>
        !LOG_WORDS.has(word) &&
        !/^GGML_|^I?Q\d/.test(word) &&
        !known.has(squeeze(word)) &&
        !known.has(squeeze(word).replace(/\d+$/, "")),
    );
}

function similarOps(text, names) {
  const part = squeeze(text);
  const choices = names.ops.filter(({ name, url }) => url && part && squeeze(name).includes(part));
  if (choices.length === 1) return { url: choices[0].url };
  return {
    message: choices.length
      ? "Which op?"
      : "No table here has an op, a type or a backend of that name.",
    choices,
  };
}
