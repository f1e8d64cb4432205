// From a question or a pasted log to its readings: the things that it may be asking about.
// This step knows nothing of pages, and runs without a browser.
//
// A reading has a `kind`, perhaps a `backend`, and by kind:
//   op        op, filters, unknown      type      type
//   model     model, quant, cache       quant     quant
//   cache     filters                   compare   other
//   pr        number                    gaps, backend

import { opMatcher } from "./op-names.js";
import { backendsFor } from "./question-backends.js";
import { attention, selections } from "./question-cases.js";
import { squeeze, Vocabulary } from "./question-names.js";

const MOST_LINES = 400;
const MOST_LINE_LENGTH = 2000;
const MOST_READINGS = 40;
// A search box loses line breaks, so a line also starts at a log's prefix or at a test case.
const LINE_START = /\n|⏎|(?<=\s)(?=(?:[a-z]+(?:_[a-z0-9]+)+|warmup): |[A-Z][A-Z0-9_]*\(\w+=)/;
const CASE = /(?<=[A-Z0-9]\()\w+=[^\s()]*(?=\))/i;
const LIKE_A_LOG = /(?:_\w+|warmup|\.\w+:\d+): /;
const HAS_PASSED = /\): (?:\W*\d+;\d+m)?(?:OK|SUPPORTED)\b/;
const ABOUT_THE_CACHE = /\bkv\b|cache|\B-ct[kv]\b/i;
const ABOUT_GAPS = /\b(?:implement|gaps?|contribute|missing)\b/i;
const PULL_REQUEST = /(?:^|#|\bpr\W{0,2}|\bpull(?: request)?\W{1,2})(\d{3,6})\b(?!\.\d)/i;

// Returns { readings, strangers, unused, isGuess, isCut }. Strangers are ops and types that the
// vocabulary lacks, and `unused` are other words. A guess rests on a part of a name.
export function read(text, names) {
  const vocabulary = new Vocabulary(names);
  const all = text.split(LINE_START).filter((line) => line.trim());
  const isLog = all.length > 1 || LIKE_A_LOG.test(text) || CASE.test(text);
  // In a long test log, the lines that passed are the ones to leave out.
  const kept = all.length > MOST_READINGS ? all.filter((line) => !HAS_PASSED.test(line)) : all;
  const lines = kept.slice(-MOST_LINES).map((line) => scanLine(line, vocabulary, isLog));
  const whole = joined(lines);
  const backends = (line) => {
    const found = backendsFor(line, lines, names, isLog);
    return found.length ? found : [undefined];
  };
  let readings = [
    ...statements(lines).flatMap((line) => aboutOps(line, backends(line))),
    ...aboutModels(whole, backends(), names),
  ];
  const strangers = whole.found.filter(({ kind, isOp }) => kind === "stranger" && (isOp || !isLog));
  const number = isLog ? undefined : text.match(PULL_REQUEST)?.[1];
  if (number) readings.push({ kind: "pr", number });
  if (!readings.length) readings = aboutTheRest(whole, backends());
  const unused = isLog ? [] : unusedWords(whole, readings);
  const similar = readings.length || strangers.length ? [] : similarOps(text, names);
  const distinct = new Map([...readings, ...similar].map((each) => [identity(each), each]));
  return {
    readings: [...distinct.values()].slice(0, MOST_READINGS),
    strangers: [...new Set(strangers.map(({ entry }) => entry.name))],
    unused: similar.length ? [] : unused,
    isGuess: similar.length > 0,
    isCut: distinct.size > MOST_READINGS || lines.length < all.length,
  };
}

const identity = (reading) =>
  JSON.stringify(reading, (key, value) => (key && value?.name ? value.name : value));
const ofKind = ({ found }, ...kinds) => found.filter(({ kind }) => kinds.includes(kind));
const entries = (line, kind) => [...new Set(ofKind(line, kind).map(({ entry }) => entry))];

function scanLine(raw, vocabulary, isLog) {
  const short = raw.slice(0, MOST_LINE_LENGTH);
  const params = short.match(CASE)?.[0];
  const text = params ? short.replace(params, "") : short;
  const scanned = vocabulary.scan(text);
  const isMeant = (each, at) =>
    each.kind !== "op" || !each.entry.isPlain || isPlainWordAnOp(scanned, at, isLog);
  const found = scanned.map((each, at) => {
    if (params && text.startsWith("()", each.end) && each.kind !== "op") {
      return { ...each, kind: "stranger", entry: { name: each.text }, isOp: true };
    }
    if (isMeant(each, at)) return each;
    return { ...each, kind: vocabulary.filler.has(each.text.toLowerCase()) ? "filler" : "word" };
  });
  return { text, params, found };
}

// LOG, MEAN and SET are also plain words, as in "my log says" and "what does q4_K mean".
function isPlainWordAnOp(found, at, isLog) {
  const { text, entry } = found[at];
  if (text === entry.name || text.includes("_")) return true;
  const [before, after] = [found[at - 1], found[at + 1]].map((each) => each?.text.toLowerCase());
  if (before === "op") return true;
  if (isLog) return false;
  return (
    found.every(({ kind }, other) => other === at || (kind !== "filler" && kind !== "word")) ||
    ["support", "supports", "implement", "implements"].includes(before) ||
    ["op", "supported", "implemented"].includes(after) ||
    (["on", "work", "run"].includes(after) && [undefined, "does", "is", "will"].includes(before))
  );
}

// Several lines as one, with each mention's place moved to match.
function joined(lines) {
  const whole = { text: "", params: lines[0]?.params, found: [] };
  for (const { text, found } of lines) {
    const shift = whole.text.length;
    whole.found.push(
      ...found.map((each) => ({ ...each, at: each.at + shift, end: each.end + shift })),
    );
    whole.text += `${text}\n`;
  }
  return whole;
}

// Each line that names an op, with the lines after it that describe its tensors.
function statements(lines) {
  const groups = [];
  for (const line of lines) {
    const hasSubject = line.found.some(({ kind, isOp }) => kind === "op" || isOp);
    if (hasSubject) groups.push([line]);
    else if (/\bne = \[/.test(line.text)) groups.at(-1)?.push(line);
  }
  return groups.map(joined);
}

function aboutOps(line, backends) {
  // An op that is named outright counts for more than one in a function's name.
  const outright = line.found.filter(
    ({ kind, isOp, inIdentifier }) => (kind === "op" && !inIdentifier) || isOp,
  );
  const named = entries(outright.length ? { found: outright } : line, "op");
  const ops = named.filter(({ members }) => !named.some(({ name }) => members?.includes(name)));
  return ops.flatMap((op) =>
    (op.url ? selections(op, line) : [{ filters: [] }]).flatMap((selection) =>
      backends.map((backend) => ({ kind: "op", op, backend, ...selection })),
    ),
  );
}

function aboutModels(whole, backends, names) {
  const models = [...new Set([...entries(whole, "model"), ...entries(whole, "family").flat()])];
  const types = ofKind(whole, "type");
  const isCache = ({ at, end }) =>
    /(?:cache|kv|-ct[kv])(?:.type(?:.[kv])?)?(?: of| in)?\W*$/i.test(whole.text.slice(0, at)) ||
    /^ (?:kv|cache)/i.test(whole.text.slice(end));
  // In "Q4_0 cache q8_0" both types touch the word, and the cache is the later.
  const cached = types.findLast(isCache);
  const asQuant = ({ entry }) =>
    names.quants.find(({ name }) => squeeze(name) === squeeze(entry.name))?.name ?? entry.name;
  const weights = types.filter((each) => each.entry !== cached?.entry || !isCache(each));
  const quants = [...new Set([...ofKind(whole, "quant"), ...weights].map(asQuant))];
  return models.flatMap((model) =>
    (quants.length ? quants : [undefined]).flatMap((quant) =>
      backends.map((backend) => ({
        kind: "model",
        model,
        quant,
        cache: cached?.entry.name,
        backend,
      })),
    ),
  );
}

function aboutTheRest(whole, backends) {
  const each = (readings) =>
    readings.flatMap((reading) => backends.map((backend) => ({ ...reading, backend })));
  const quants = entries(whole, "quant").map((quant) => ({ kind: "quant", quant }));
  if (ABOUT_THE_CACHE.test(whole.text)) {
    const caches = attention(whole, ofKind(whole, "type"), "head");
    return each([
      ...caches.map((set) => ({ kind: "cache", filters: Object.entries(set) })),
      ...quants,
    ]);
  }
  const types = entries(whole, "type").map((type) => ({ kind: "type", type }));
  if (quants.length || types.length) return each([...quants, ...types]);
  const [backend, other, third] = backends;
  if (entries(whole, "backend").length > 1 && other && !third) {
    return [{ kind: "compare", backend, other }];
  }
  if (ABOUT_GAPS.test(whole.text)) return each([{ kind: "gaps" }]);
  return backend ? each([{ kind: "backend" }]) : [];
}

function unusedWords({ text, found }, readings) {
  const used = readings.flatMap(({ filters = [], number }) => [...filters.flat(), number]);
  const usedWords = new Set(used.join(" ").toLowerCase().match(/\w+/g));
  // The "3090" of "RTX 3090" says nothing that a table could answer.
  const isModelNumber = (at) => found[at - 1]?.kind === "hardware" && /\d/.test(found[at].text);
  const isAddress = ({ at }) => /:\/\/\S*$/.test(text.slice(0, at + 8).replace(/\s\S{0,8}$/, ""));
  const words = found.filter(
    (each, at) =>
      each.kind === "word" &&
      !usedWords.has(each.text.toLowerCase()) &&
      !isModelNumber(at) &&
      !isAddress(each),
  );
  return [...new Set(words.map((each) => each.text))];
}

function similarOps(text, names) {
  const matches = opMatcher(names);
  const ops = squeeze(text) ? names.ops.filter((op) => op.url && matches(text, op)) : [];
  return ops.map((op) => ({ kind: "op", op, filters: [] }));
}
