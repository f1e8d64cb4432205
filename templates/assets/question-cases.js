// Which of an op's cases a line asks about, as filters for the case explorer.

const BEFORE_A_TENSORS_TYPE = /\btype = $/;
const BETWEEN_OPERANDS = /^\s*(?:to|into|->|→|=>|x|×|\*|_)\s*$|^$/i;

// One { filters, unknown } for each selection asked about. `unknown` says why no case can answer.
export function selections(op, line) {
  if (line.params) return [{ filters: [...parseCase(line.params), ["view.exact", "1"]] }];
  const given = [...line.text.matchAll(/\b(\w+)=(\[[^\]]*\]|[\w.-]+)/g)].filter(([, key]) =>
    op.keys.some((own) => own.toLowerCase() === key.toLowerCase()),
  );
  const isGiven = ({ at }) =>
    given.some(({ 0: text, index }) => at >= index && at < index + text.length);
  const types = line.found.filter((each) => each.kind === "type" && !isGiven(each));
  return byTypes(op, line, types).map(({ filters, ...rest }) => ({
    filters: [...given.map(([, key, value]) => [key, value]), ...Object.entries(filters)],
    ...rest,
  }));
}

// The items of a case's text, such as `type=f32,ne=[1,2],split`. A bare word has the value 1.
export const parseCase = (params) =>
  [...params.matchAll(/(\w+)(?:=(\[[^\]]*\]|[^,]*))?/g)].map(([, key, value]) => [
    key === "q" || key === "h" ? `.${key}` : key,
    value ?? "1",
  ]);

function byTypes(op, line, types) {
  const quants = line.found.filter(({ kind }) => kind === "quant");
  const ofQuants = quants.flatMap(({ entry }) => entry.types);
  if (op.typeKeys.includes("type_K")) return attention(line, types, "hsk").map(asSelection);
  const names = [...new Set([...types.map(({ entry }) => entry.name), ...ofQuants])];
  if (!names.length) return [{ filters: {} }];
  const isResult = ({ at }) => BEFORE_A_TENSORS_TYPE.test(line.text.slice(0, at));
  if (!op.typeKeys.length && !op.rareTypeKeys.length) {
    // The suite runs such an op in f32.
    const unknown = `its cases have no type, so ${names.join(" and ")} was not probed`;
    return [names.every((name) => name === "f32") ? { filters: {} } : { filters: {}, unknown }];
  }
  const between = (at) => line.text.slice(types[at - 1].end, types[at].at);
  if (types.some((_, at) => at && BETWEEN_OPERANDS.test(between(at)))) {
    return [signature(op, types)];
  }
  const weight = types.some(isResult) ? undefined : op.asWeight;
  return names.map((name) => ({
    filters: weight ? { [weight.key]: name, ...weight.form } : { "any.type": name },
  }));
}

const asSelection = (filters) => ({ filters });

// Types that are the operands of one case, as in "f16 and f32 to f16".
function signature(op, types) {
  const indexKey = op.typeKeys.find((key) => key.includes("idx"));
  const isIndex = ({ entry }, at) => entry.isIndex && at > 0 && at < types.length - 1;
  const names = types.filter((each, at) => !isIndex(each, at)).map(({ entry }) => entry.name);
  const keys = op.typeKeys.filter((key) => key !== indexKey);
  const index = indexKey && types.find(isIndex);
  const filters = index ? { [indexKey]: index.entry.name } : {};
  if (keys.length > 1) return { filters: { [keys[0]]: names[0], [keys[1]]: names[1], ...filters } };
  // An op that reads weights always gives f32.
  if (new Set(names).size === 1 || (op.asWeight && names.at(-1) === "f32")) {
    return { filters: { "any.type": names[0], ...filters } };
  }
  return { filters: {}, unknown: `mixed types (${names.join(", ")}) were not probed` };
}

// The filters for attention or the KV cache: one set for each cache type that is named.
export function attention({ text }, types, headKey) {
  const labelled = (side) => {
    const label = new RegExp(`(?:-ct|type.?|\\b)${side}(?:\\W*|: +type = | cache\\W*)$`, "i");
    return types.find(({ at }) => label.test(text.slice(0, at)))?.entry.name;
  };
  // In a warm-up's description of a tensor, the first size is the head's.
  const head = text.match(/\b(?:head(?:.?(?:size|dim))?\W{0,3}|hsk? |ne = \[ *)(\d+)/i)?.[1];
  const sizes = head ? { [headKey]: head } : {};
  const [k, v] = [labelled("k"), labelled("v")];
  if (k || v) return [{ ...(k && { type_K: k }), ...(v && { type_V: v }), ...sizes }];
  const named = types.filter(({ at }) => !BEFORE_A_TENSORS_TYPE.test(text.slice(0, at)));
  const names = [...new Set(named.map(({ entry }) => entry.name))];
  return names.length ? names.map((name) => ({ type_K: name, type_V: name, ...sizes })) : [sizes];
}
