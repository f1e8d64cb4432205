// Finding the names of ops, types and backends in free text.

const LONGEST_NAME = 5;
const LOG_WORDS = /^(ERROR|WARN|WARNING|INFO|DEBUG|FAIL|GPU|NOT|SUPPORTED|GGML_.*|I?Q\d.*)$/;

// A name that stands alone, spelled as ggml spells it, weighs at least this much.
export const DELIBERATE = 100;
const ALONE = 40;

export const squeeze = (text) => text.toLowerCase().replace(/[^a-z0-9]/g, "");

const spellings = (entries) =>
  new Map(
    entries.flatMap((entry) =>
      [entry.name, ...entry.aliases].map((name) => [squeeze(name), entry]),
    ),
  );

// Each mention of an entry, in order: { entry, at, weight }. A device is a `numbered` backend.
export function mentions(text, entries, numbered = false) {
  const known = spellings(entries);
  const words = [...text.matchAll(/[A-Za-z0-9]+/g)];
  const found = [];
  for (let start = 0; start < words.length; start++) {
    for (let length = Math.min(LONGEST_NAME, words.length - start); length > 0; length--) {
      const [at, last] = [words[start].index, words[start + length - 1]];
      const spelled = text.slice(at, last.index + last[0].length);
      const key = squeeze(spelled);
      const entry = known.get(key) ?? (numbered ? known.get(key.replace(/\d+$/, "")) : undefined);
      if (!entry || !/^[A-Za-z0-9]+(?:[ _-][A-Za-z0-9]+)*$/.test(spelled)) continue;
      const before = text.slice(0, at).match(/\w{0,20}$/)[0];
      const after = text.slice(at + spelled.length).match(/^\w*/)[0];
      const alone = !after && /^(ggml_((unary_|glu_)?op_)?)?$/i.test(before);
      const weight = key.length + (alone ? (spelled === entry.name ? DELIBERATE : ALONE) : 0);
      found.push({ entry, at, weight, inWord: Boolean(after) });
      start += length - 1;
      break;
    }
  }
  return found;
}

// A word written like an op that is none of these entries.
export function unknownOp(text, entries) {
  const known = spellings(entries);
  const likeOps =
    /(?:GGML_(?:UNARY_|GLU_)?OP_|\bop(?:eration)?\W{1,3}|['"(]|^\s*)([A-Z][A-Z0-9_]{2,})\b/g;
  const isKnown = (key) => known.has(key) || known.has(key.replace(/\d+$/, ""));
  return [...text.matchAll(likeOps)]
    .map((match) => match[1])
    .find((word) => !LOG_WORDS.test(word) && !isKnown(squeeze(word)));
}
