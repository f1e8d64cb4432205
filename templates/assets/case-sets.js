// An op's cases as sets (one BigInt bit a case), and the filters that a URL puts on them.
//
//   type_a=q4_K       a parameter has this value; repeat the key for "or", or leave it empty for "lacks"
//   nr[1]=1           one element of a list
//   any.type=q4_K     the type appears under any key
//   on.CUDA=yes       one of VERDICTS
//   view.differ=1     some backend accepts the case and another refuses it
//   view.exact=1      every parameter that is not given has its usual value
//   view.types=same   the first two types are equal; or `differ`

import { thousands } from "./site.js";

export const VERDICTS = ["yes", "no", "probed", "unprobed", "conflict", "passed", "failed"];

export const unpack = ([first, hex]) => BigInt(`0x${hex}`) << BigInt(first);

export const has = (set, position) => ((set >> BigInt(position)) & 1n) === 1n;

const union = (sets) => sets.reduce((all, set) => all | set, 0n);

const BITS_IN_DIGIT = new Uint8Array(128);
for (const [value, digit] of [..."0123456789abcdef"].entries()) {
  BITS_IN_DIGIT[digit.charCodeAt(0)] = value.toString(2).replaceAll("0", "").length;
}

export function size(set) {
  const digits = set.toString(16);
  let total = 0;
  for (let at = 0; at < digits.length; at++) total += BITS_IN_DIGIT[digits.charCodeAt(at)];
  return total;
}

function* positions(set) {
  const bits = set.toString(2);
  for (let at = bits.indexOf("1"); at >= 0; at = bits.indexOf("1", at + 1)) {
    yield bits.length - 1 - at;
  }
}

// A backend's status and counts within a set of cases.
export function standing({ sets }, cases) {
  const within = (verdict) => size(sets[verdict] & cases);
  const [yes, no, probed, failed] = ["yes", "no", "probed", "failed"].map(within);
  if (!probed) return { status: "unprobed", text: "not probed" };
  const text = `${thousands(yes)} of ${thousands(probed)}`;
  if (failed) return { status: "failing", text: `${text}, ${thousands(failed)} failing` };
  return { status: yes === probed ? "full" : no === probed ? "none" : "partial", text };
}

// Material takes `q` and `h` for its search, so parameters of those names get a dot.
export const queryKey = (key) => (key === "q" || key === "h" ? `.${key}` : key);

// Splits `nr[1]` into the key and the element's number, which a plain key lacks.
export const keyAndAxis = (name) => name.match(/^(.*?)(?:\[(\d+)\])?$/s).slice(1);

const COLLATOR = new Intl.Collator("en", { numeric: true });
const naturally = ([a], [b]) => (a && b && Number(a) - Number(b)) || COLLATOR.compare(a, b);

export class Cases {
  #order;

  constructor(data) {
    this.all = (1n << BigInt(data.size)) - 1n;
    this.renames = data.renames;
    this.usual = data.usual;
    this.keys = data.keys.map((key) => {
      // Types come in the catalog's order, which keeps their families together.
      const sorted = key.isType ? key.values : key.values.toSorted(naturally);
      const rankOf = new Uint32Array(data.size);
      for (const [rank, [, [first, hex]]] of sorted.entries()) {
        for (const position of positions(BigInt(`0x${hex}`))) rankOf[first + position] = rank;
      }
      return { ...key, rankOf, values: sorted.map(([value, set]) => [value, unpack(set)]) };
    });
    this.backends = data.backends.map(({ name, key, anchor, ...packed }) => {
      const sets = Object.fromEntries(Object.entries(packed).map(([v, set]) => [v, unpack(set)]));
      const probed = sets.yes | sets.no | sets.conflict;
      return { name, key, anchor, sets: { ...sets, probed, unprobed: this.all ^ probed } };
    });
  }

  // The positions of a set's cases, ordered by each parameter in turn.
  inOrder(set) {
    this.#order ??= [...positions(this.all)].sort((a, b) => {
      const key = this.keys.find(({ rankOf }) => rankOf[a] !== rankOf[b]);
      return key ? key.rankOf[a] - key.rankOf[b] : a - b;
    });
    const bits = set.toString(2);
    return this.#order.filter((position) => bits[bits.length - 1 - position] === "1");
  }

  // The cases that pass each filter, by the filter's name. case-filters.js has checked the names.
  filters(query) {
    const passing = (name) =>
      name === "view.exact"
        ? this.#usualApartFrom(query)
        : union(query.getAll(name).map((value) => this.#select(name, value)));
    return new Map([...query.keys()].map((name) => [name, passing(name)]));
  }

  passingAll(filters, except) {
    return [...filters].reduce(
      (set, [name, cases]) => (name === except ? set : set & cases),
      this.all,
    );
  }

  // A line from an older build lacks newer parameters, and stands for their usual values.
  #usualApartFrom(query) {
    const open = this.keys.filter(({ key }) => !query.has(queryKey(key)));
    const usual = open.map(({ key }) => this.#having(key, "") | this.#having(key, this.usual[key]));
    return usual.reduce((set, cases) => (cases ? set & cases : set), this.all);
  }

  #having(key, wanted) {
    const { values } = this.keys.find((each) => each.key === key);
    return values.find(([value]) => value === wanted)?.[1] ?? 0n;
  }

  #select(name, wanted) {
    const on = (verdict) => union(this.backends.map(({ sets }) => sets[verdict]));
    if (name === "view.differ") return on("yes") & on("no");
    if (name === "view.types") return this.#sameTypes() ^ (wanted === "same" ? 0n : this.all);
    const backend = this.backends.find(({ key }) => `on.${key}` === name);
    if (backend) return backend.sets[wanted];
    const [whole, axis] = keyAndAxis(name);
    const part = (value) =>
      axis ? (value.match(/^\[(.*)\]$/)?.[1].split(",")[axis] ?? "") : value;
    const keys = this.keys.filter(({ key, isType }) =>
      name === "any.type" ? isType : queryKey(key) === whole,
    );
    const values = keys.flatMap((key) => key.values);
    return union(values.filter(([value]) => part(value) === wanted).map(([, set]) => set));
  }

  #sameTypes() {
    const [first, second = first] = this.keys.filter(({ isType }) => isType);
    return union(first?.values.map(([value, set]) => set & this.#having(second.key, value)) ?? []);
  }
}
