// An op's cases as sets (one BigInt bit a case), and the filters that a URL puts on them.
//
//   type_a=q4_K     a parameter has this value; repeat the key for "or", leave it empty for "lacks"
//   nr[1]=1         one element of a list
//   any.type=q4_K   the type appears under any key
//   on.CUDA=yes     yes, no, conflict, probed or unprobed
//   view.differ=1   some backend accepts the case and another refuses it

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

export function positions(set, skip, take) {
  const bits = set.toString(2);
  const found = [];
  let seen = 0;
  for (let position = 0; position < bits.length && found.length < take; position++) {
    if (bits[bits.length - 1 - position] === "1" && seen++ >= skip) found.push(position);
  }
  return found;
}

// Material takes `q` and `h` for its search, so parameters of those names get a dot.
export const queryKey = (key) => (key === "q" || key === "h" ? `.${key}` : key);

// Keys that other software adds to links.
const FOREIGN = /^(q|h|utm_\w+|fbclid|gclid|ref)$/;

export const filterNames = (query) =>
  [...new Set(query.keys())].filter((key) => !FOREIGN.test(key));

export class Cases {
  constructor(data) {
    this.all = (1n << BigInt(data.size)) - 1n;
    this.keys = data.keys.map((key) => ({
      ...key,
      values: key.values.map(([value, set]) => [value, unpack(set)]),
    }));
    this.backends = data.backends.map(({ name, ...packed }) => {
      const [yes, no, conflict] = [packed.yes, packed.no, packed.conflict].map(unpack);
      const probed = yes | no | conflict;
      return { name, sets: { yes, no, conflict, probed, unprobed: this.all ^ probed } };
    });
  }

  // The cases that pass each filter, by the filter's name.
  filters(query) {
    const passing = (name) => union(query.getAll(name).map((value) => this.#select(name, value)));
    return new Map(filterNames(query).map((name) => [name, passing(name)]));
  }

  passingAll(filters, except) {
    return [...filters].reduce(
      (set, [name, cases]) => (name === except ? set : set & cases),
      this.all,
    );
  }

  #select(name, wanted) {
    const on = (verdict) => union(this.backends.map(({ sets }) => sets[verdict]));
    if (name === "view.differ") return on("yes") & on("no");
    if (name.startsWith("on.")) {
      const sets = this.backends.find((backend) => `on.${backend.name}` === name)?.sets ?? {};
      return Object.hasOwn(sets, wanted) ? sets[wanted] : 0n;
    }
    const [, whole, axis] = name.match(/^(.*?)(?:\[(\d+)\])?$/s);
    const part = (value) =>
      axis ? (value.match(/^\[(.*)\]$/)?.[1].split(",")[axis] ?? "") : value;
    const keys = this.keys.filter(({ key, isType }) =>
      name === "any.type" ? isType : queryKey(key) === whole,
    );
    const values = keys.flatMap((key) => key.values);
    return union(values.filter(([value]) => part(value) === wanted).map(([, set]) => set));
  }
}
