// Reading the filters in a link to an op's page, whatever their letter case or age.

import { keyAndAxis, queryKey, VERDICTS } from "./case-sets.js";
import { spelled } from "./site.js";
import { withKeys } from "./url-state.js";

const VIEWS = { "view.differ": ["1"], "view.exact": ["1"], "view.types": ["same", "differ"] };

// Returns the filters as `Cases.filters` takes them, and the terms that mean nothing for this op.
export function understand(asked, cases) {
  const keys = cases.keys.map(({ key }) => queryKey(key));
  const [query, ignored] = [new URLSearchParams(), []];
  for (const [name, value] of withKeys(asked, keys, cases.renames)) {
    const term = knownTerm(name, value, cases, keys);
    if (term && !query.has(...term)) query.append(...term);
    // A newer build prints parameters that these tables lack. At their usual value they say nothing.
    else if (!term && cases.usual[name] !== value) ignored.push(`${name}=${value}`);
  }
  return { query, ignored };
}

function knownTerm(name, value, cases, keys) {
  const closed = (key, values) => spelled(value, values) && [key, spelled(value, values)];
  const view = spelled(name, Object.keys(VIEWS));
  if (view) return closed(view, VIEWS[view]);
  if (/^on\./i.test(name)) {
    const isNamed = (each) => spelled(name.slice(3), [each.key, each.name, each.anchor]);
    const backend = cases.backends.find(isNamed);
    return backend && closed(`on.${backend.key}`, VERDICTS);
  }
  const [whole, axis] = keyAndAxis(name);
  const key = spelled(whole, [...keys, "any.type"]);
  if (!key) return undefined;
  const owners = cases.keys.filter((each) =>
    key === "any.type" ? each.isType : queryKey(each.key) === key,
  );
  const values = owners.flatMap((each) => each.values.map(([text]) => text));
  // A value that no case has stays, since "not probed" is the answer to it.
  return owners.length && [axis ? `${key}[${axis}]` : key, spelled(value, values) ?? value];
}
