// From a question or a pasted log line to a page. It recognises names, not message formats.
import { DELIBERATE, mentions, squeeze, unknownOp } from "./mentions.js";

const ABOUT_THE_CACHE = /\bkv\b|kv.?cache|cache.?type|\B-ct[kv]\b/i;

// Returns { url } relative to the site, or { message, choices: [{ name, url }] }.
export function answer(text, names) {
  const question = text.slice(0, 4000);
  const params = question.match(/\w\((\w+=[^\s()]*)\)/)?.[1];
  const prose = params ? question.replace(params, "") : question;
  const backends = [...new Set(mentions(prose, names.backends, true).map(({ entry }) => entry))];
  // The CPU is often named only as the fallback.
  const backend = backends.find(({ name }) => name !== "CPU") ?? backends[0];
  const types = mentions(prose, names.types);
  const type = types[0]?.entry;
  const op = chooseOp(prose, names);
  const anchor = backend?.url ? `#${backend.anchor}` : "";

  function target(chosen) {
    const filters = new URLSearchParams(params ? items(params) : typeFilters(chosen, types, prose));
    if (filters.size && backend?.url) filters.set(`on.${backend.name}`, "probed");
    return { name: chosen.name, url: chosen.url + query(filters) + anchor };
  }

  const apologies = [op ?? type, backend]
    .filter((each) => each && !each.url && !each.members)
    .map(({ name }) => `There is no table for ${name} here, so its support is unknown.`);
  if (op?.members) {
    const umbrella = `${op.name} stands for several ops; the tables list each by its own name.`;
    const members = names.ops.filter(({ name, url }) => url && op.members.includes(name));
    return { message: [...apologies, umbrella].join(" "), choices: members.map(target) };
  }
  if (apologies.length) {
    const choices = [op?.url && target(op), backend, type].filter((each) => each?.url);
    return { message: apologies.join(" "), choices };
  }
  if (op) return { url: target(op).url };
  if (ABOUT_THE_CACHE.test(prose)) {
    const filters = attentionFilters(types, prose, "head");
    return { url: names.kvCache + query(filters) + (filters.length ? "#detail" : "") };
  }
  if (type) return { url: type.url + anchor };
  if (backends.length === 2 && /\b(vs|versus|compare)\b/i.test(prose)) {
    return { url: names.compare + query({ a: backends[0].name, b: backends[1].name }) };
  }
  if (/\b(implement|gaps?|contribute)\b/i.test(prose)) return { url: names.gaps + anchor };
  return backend ? { url: backend.url } : similarOps(question, names);
}

const query = (filters) => `?${new URLSearchParams(filters)}`.replace(/\?$/, "");

const items = (params) =>
  [...params.matchAll(/(\w+)(?:=(\[[^\]]*\]|[^,]*))?/g)].map(([, key, value]) => [
    key,
    value ?? "1",
  ]);

function chooseOp(text, names) {
  const umbrellas = Object.entries(names.umbrellas).map(([name, members]) => ({
    name,
    members,
    aliases: [],
  }));
  // SET, LOG and ADD are also plain words, and parts of longer identifiers.
  const byChance = ({ entry, weight, inWord }) =>
    entry.name.length <= 4 && weight < DELIBERATE && (inWord || ABOUT_THE_CACHE.test(text));
  const found = mentions(text, names.ops).filter((mention) => !byChance(mention));
  const [best] = found.sort((a, b) => b.weight - a.weight);
  if (best?.weight >= DELIBERATE) return best.entry;
  const stranger = unknownOp(text, [...names.ops, ...names.backends, ...names.types, ...umbrellas]);
  if (stranger) return { name: stranger };
  const [umbrella] = mentions(text, umbrellas);
  const isSubOp = umbrella?.entry.members.includes(best?.entry.name);
  return umbrella && !isSubOp && !(best?.weight > umbrella.weight) ? umbrella.entry : best?.entry;
}

// Leaving out a part of the question would answer for cases that were not asked about.
function typeFilters({ typeKeys, asWeight }, types, text) {
  const [first, second] = types.map(({ entry }) => entry.name);
  if (typeKeys.includes("type_K")) return attentionFilters(types, text, "hsk");
  if (!first || !typeKeys.length) return {};
  if (second && typeKeys.length > 1) return { [typeKeys[0]]: first, [typeKeys[1]]: second };
  return asWeight ? { [asWeight.key]: first, ...asWeight.form } : { "any.type": first };
}

function attentionFilters(types, text, headKey) {
  const labelled = (side) => {
    const label = new RegExp(`(-ct|type.?|\\b)${side}\\W*$`, "i");
    return types.find(({ at }) => label.test(text.slice(0, at)));
  };
  const [k, v] = [labelled("k"), labelled("v")];
  const [typeK, typeV] = k || v ? [k, v] : [types[0], types[1] ?? types[0]];
  const head = text.match(/\b(?:head(?:.?(?:size|dim))?|hsk?)\W{0,3}(\d+)/i)?.[1];
  const filters = { type_K: typeK?.entry.name, type_V: typeV?.entry.name, [headKey]: head };
  return Object.entries(filters).filter(([, value]) => value);
}

function similarOps(text, names) {
  const part = squeeze(text);
  const choices = names.ops.filter(({ name, url }) => url && part && squeeze(name).includes(part));
  if (choices.length === 1) return { url: choices[0].url };
  const message = choices.length
    ? "Which op?"
    : "No table here has an op, a type or a backend of that name.";
  return { message, choices };
}
