// Filters live in the page's address, so that any view can be shared.

import { notifyIgnored } from "./notices.js";
import { spelled } from "./site.js";

// Keys that the theme and other software add to links.
export const FOREIGN = /^(q|h|utm_\w+|fbclid|gclid|ref)$/;

const claimed = new Set();

// Says that a widget on this page understands these keys.
export function claim(keys) {
  for (const key of keys) claimed.add(key.toLowerCase());
}

export function reportUnclaimed() {
  const isUnknown = ([key]) => !claimed.has(key.toLowerCase()) && !FOREIGN.test(key);
  const unknown = [...new URLSearchParams(location.search)].filter(isUnknown);
  notifyIgnored(unknown.map(([key, value]) => `${key}=${value}`));
  claimed.clear();
}

// Replaces the keys that `isOwn` accepts, and leaves those of other widgets.
export function saveQuery(query, isOwn, hash = location.hash) {
  const url = new URL(location);
  const others = [...url.searchParams].filter(([key]) => !isOwn(key));
  url.search = new URLSearchParams([...query, ...others]);
  url.hash = hash;
  history.replaceState(history.state, "", url);
  dispatchEvent(new Event("opsatlas:address"));
}

// The query with its keys in the letter case of these, and of older spellings.
export function withKeys(query, keys, renames = []) {
  const known = [...keys, ...renames.flatMap(([before]) => Object.keys(before))];
  const terms = [...query].map(([key, value]) => [spelled(key, known) ?? key, value]);
  return align(new URLSearchParams(terms), renames);
}

// Rewrites filters that use an older spelling; `renames` are [old, new] steps from the catalog.
function align(query, renames) {
  for (const [before, after] of renames) {
    const matches = ([key, value]) => (value === "*" ? query.has(key) : query.has(key, value));
    if (!Object.entries(before).every(matches)) continue;
    let carried = [];
    for (const [key, value] of Object.entries(before)) {
      if (value === "*") carried = query.getAll(key);
      if (value === "*") query.delete(key);
      else query.delete(key, value);
    }
    for (const [key, value] of Object.entries(after)) {
      for (const each of value === "*" ? carried : [value]) {
        if (!query.has(key, each)) query.append(key, each);
      }
    }
  }
  return query;
}

// Fills a form from the address, and calls `apply` with its values now and after each change.
export function bindForm(form, apply, renames = []) {
  const controls = [...form.querySelectorAll("[name]")];
  const names = [...new Set(controls.map(({ name }) => name))];
  const own = [...names, ...renames.flatMap(([before]) => Object.keys(before))];
  const query = withKeys(new URLSearchParams(location.search), names, renames);
  claim(own);
  const asked = [...query].filter(([key, value]) => value && names.includes(key));
  const unknown = asked.filter(([key, value]) => !choose(controls, key, value));
  notifyIgnored(unknown.map(([key, value]) => `${key}=${value}`));

  const values = () => new URLSearchParams([...new FormData(form)].filter(([, value]) => value));
  form.addEventListener("submit", (event) => event.preventDefault());
  form.addEventListener("input", () => {
    saveQuery(values(), (key) => spelled(key, own));
    apply(values());
  });
  apply(values());
}

// Sets the control of this name, and returns whether it has such a value.
function choose(controls, name, wanted) {
  const named = controls.filter((control) => control.name === name);
  const [control] = named;
  if (control.type === "search") {
    control.value = wanted;
    return true;
  }
  const options = control.options ? [...control.options] : named;
  const labelOf = (option) => (option.labels?.[0] ?? option).textContent;
  const option =
    options.find(({ value }) => spelled(wanted, [value])) ??
    options.find((each) => spelled(wanted, [labelOf(each)]));
  if (option) option[control.options ? "selected" : "checked"] = true;
  // In an open list, a value that no table has is a fair question with the answer "unknown".
  else if ("open" in control.dataset) control.add(new Option(wanted, wanted, false, true));
  return Boolean(option) || "open" in control.dataset;
}
