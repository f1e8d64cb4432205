// Finding the site's names in free text: ops, backends, types, quantisations, models and hardware.
// The vocabulary is names.json, which render/files/vocabulary.py writes from the catalog.

const MOST_WORDS_IN_A_NAME = 7;
const LIKE_A_TYPE = /^(?:[it]?q\d|b?fp?\d+(?:_|$)|(?:mx|nv)fp\d|u?int\d)/i;
const OP_CONSTANT = /^GGML_(?:UNARY_|GLU_)?OP_/;
// What a log prints just before an op's name.
const BEFORE_AN_OP = /(?:\b(?:op|operation)\W{1,3}|not supported \S+ \(|warmup: +)$/i;
// What stands before a plain word such as `add` in a function that is about that op.
const BEFORE_A_PLAIN_OP = new Set(["ggml", "op", "forward", "kernel"]);

export const squeeze = (text) => text.toLowerCase().replace(/[^a-z0-9]/g, "");

export class Vocabulary {
  #known = new Map();

  constructor(names) {
    this.filler = new Set(names.filler);
    this.affixes = new Set(names.affixes);
    // Where two kinds share a spelling, as the type q4_0 and the file Q4_0 do, the first wins.
    for (const op of names.ops) this.#learn("op", op, [op.name, ...op.aliases]);
    for (const type of names.types) this.#learn("type", type, [type.name, ...type.aliases]);
    for (const quant of names.quants) this.#learn("quant", quant, [quant.name]);
    for (const each of names.backends) this.#learn("backend", each, [each.name, ...each.aliases]);
    for (const each of names.hardware) this.#learn("hardware", each, each.words);
    for (const model of names.models) this.#learn("model", model, [model.id, model.name]);
    for (const [start, models] of families(names.models)) {
      if (!this.filler.has(start)) this.#learn("family", models, [start]);
    }
  }

  // Each word or name of a line, in order: { kind, entry, text, at, end }. Beside the kinds above
  // there are "stranger" for an unknown op or type, "filler", and "word" for all the rest.
  scan(line) {
    const words = [...line.matchAll(/[\p{L}\p{N}_]+/gu)];
    const found = [];
    for (let first = 0; first < words.length; first++) {
      const at = words[first].index;
      const run = this.#longestName(line, words.slice(first, first + MOST_WORDS_IN_A_NAME));
      const text = run?.text ?? words[first][0];
      const before = line.slice(Math.max(0, at - 60), at);
      const meanings = run ? [run.meaning] : this.#readWord(text, before);
      found.push(...meanings.map((meaning) => ({ ...meaning, text, at, end: at + text.length })));
      first += (run?.length ?? 1) - 1;
    }
    return found;
  }

  #learn(kind, entry, spellings) {
    for (const key of spellings.map(squeeze)) {
      if (key && !this.#known.has(key)) this.#known.set(key, { kind, entry });
    }
  }

  #longestName(line, words) {
    for (let length = words.length; length > 0; length--) {
      const last = words[length - 1];
      const text = line.slice(words[0].index, last.index + last[0].length);
      const meaning = /^\w+(?:[ .-]\w+)*$/.test(text) && this.#known.get(squeeze(text));
      // Logs list ops side by side, so `ADD MUL` is two of them.
      const isList = meaning?.kind === "op" && /_.* |^[A-Z_]+ [A-Z_]+$/.test(text);
      if (meaning && !(isList && words.slice(0, length).every(([word]) => this.#op(word)))) {
        return { meaning, text, length };
      }
    }
    return undefined;
  }

  #op(spelling) {
    const meaning = this.#known.get(squeeze(spelling));
    return meaning?.kind === "op" ? meaning : undefined;
  }

  // A backend or a piece of hardware, perhaps with a number, as in CUDA0 and RTX3090.
  #device(word) {
    const meanings = [word, word.replace(/\d+$/, "")].map((each) => this.#known.get(squeeze(each)));
    return meanings.find((each) => each?.kind === "backend" || each?.kind === "hardware");
  }

  #readWord(word, before) {
    const device = !word.includes("_") && this.#device(word);
    if (device) return [device];
    const inside = word.includes("_") ? this.#readIdentifier(word) : [];
    if (inside.some(({ kind }) => kind === "op" || kind === "type")) return inside;
    const name = word.replace(OP_CONSTANT, "");
    const isCapitals = /^[A-Z][A-Z0-9_]{2,}$/.test(word);
    const isFiller = this.filler.has(word.toLowerCase());
    if (name !== word || (isCapitals && !isFiller && BEFORE_AN_OP.test(before))) {
      return [{ kind: "stranger", entry: { name }, isOp: true }];
    }
    if (LIKE_A_TYPE.test(word)) return [{ kind: "stranger", entry: { name } }];
    // A longer name is not its prefix: `rope_fancy` is an op of its own, and unknown.
    const parts = word.replace(/^ggml_/i, "").split("_");
    const starts = parts.map((_, at) => this.#op(parts.slice(0, at + 1).join("")));
    if (starts.some((op) => op && (isCapitals || !op.entry.isPlain))) {
      return [{ kind: "stranger", entry: { name: parts.join("_").toUpperCase() }, isOp: true }];
    }
    return inside.length ? inside : [{ kind: isFiller ? "filler" : "word" }];
  }

  // The names within an identifier. `ggml_cuda_op_rope_f16` has a backend, an op and a type.
  #readIdentifier(word) {
    const parts = word.toLowerCase().split("_").filter(Boolean).slice(0, 16);
    const [backends, types, rest] = [[], [], []];
    for (let at = 0; at < parts.length; at++) {
      const lengths = [3, 2, 1].filter((length) => at + length <= parts.length);
      const meaning = (length) => this.#known.get(parts.slice(at, at + length).join(""));
      const length = lengths.find((each) => meaning(each)?.kind === "type");
      const device = this.#device(parts[at]);
      if (length) types.push(meaning(length));
      else if (device?.kind === "backend") backends.push(device);
      else rest.push(parts[at]);
      at += (length ?? 1) - 1;
    }
    const op = this.#opAmong(rest);
    const hasOnlyTypes = rest.every((part) => this.affixes.has(part));
    const found = [...backends, ...(op ? [op] : []), ...(op || hasOnlyTypes ? types : [])];
    return found.map((meaning) => ({ ...meaning, inIdentifier: !OP_CONSTANT.test(word) }));
  }

  // The op that these parts spell, if all the others are mere affixes.
  #opAmong(parts) {
    const isAffix = (part) => this.affixes.has(part);
    for (let length = parts.length; length > 0; length--) {
      for (let first = 0; first + length <= parts.length; first++) {
        const name = parts.slice(first, first + length);
        const around = [...parts.slice(0, first), ...parts.slice(first + length)];
        const op =
          this.#op(name.join("")) ?? this.#op(name.filter((part) => !isAffix(part)).join(""));
        const isMeant = !op?.entry.isPlain || BEFORE_A_PLAIN_OP.has(parts[first - 1]);
        const isAlone = !op?.entry.isPlain || !isAffix(name[0]);
        if (op && isMeant && isAlone && around.every(isAffix)) return op;
      }
    }
    return undefined;
  }
}

// The models by each start of their ids: "gemma", "gemma3" and so on.
function families(models) {
  const found = new Map();
  for (const model of models) {
    const parts = model.id.split(/[-.]/);
    const starts = parts.map((_, at) => squeeze(parts.slice(0, at + 1).join("")));
    for (const start of new Set([model.id.match(/^[a-z]*/)[0], ...starts])) {
      if (start.length > 2) found.set(start, [...(found.get(start) ?? []), model]);
    }
  }
  return found;
}
