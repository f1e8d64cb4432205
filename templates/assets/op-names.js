// Which ops a few typed letters stand for, by the names that the question box knows.
import { load } from "./site.js";

const words = (text) => text.toLowerCase().match(/[\p{L}\p{N}]+/gu) ?? [];

// Whether the letters lie within one word of the name, or run on from the start of a word.
// So "mulm" and "max" are in MUL_MAT and ARGMAX, but "pad" is not in OPT_STEP_ADAMW.
function isPartOf(letters, name) {
  const parts = words(name);
  return parts.some(
    (part, at) => part.includes(letters) || parts.slice(at).join("").startsWith(letters),
  );
}

// Returns `matchesOp(typed, { name, family })` for the contents of names.json.
export function opMatcher({ ops }) {
  const aliases = new Map(ops.map((op) => [op.name, op.aliases]));
  return (typed, { name, family = "" }) => {
    const wanted = words(typed);
    const letters = wanted.join("");
    return (
      isPartOf(letters, name) ||
      (aliases.get(name) ?? []).some((alias) => words(alias).join("") === letters) ||
      wanted.every((word) => words(family).includes(word))
    );
  };
}

// The same for this site. If its names cannot be loaded, ops still match by their own names.
export const loadOpMatcher = () => load("names").then(opMatcher, () => opMatcher({ ops: [] }));
