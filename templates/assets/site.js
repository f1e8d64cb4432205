// What every widget needs: the site's address, its data, and building elements from text.
export const root = new URL("../../", import.meta.url);

const loaded = new Map();

export function load(name) {
  if (!loaded.has(name)) {
    const request = fetch(new URL(`data/${name}.json`, import.meta.url)).then((response) => {
      if (!response.ok) throw new Error(`${name}: HTTP ${response.status}`);
      return response.json();
    });
    request.catch(() => loaded.delete(name));
    loaded.set(name, request);
  }
  return loaded.get(name);
}

export const LOAD_FAILED = "The data for this could not be loaded. Reload the page to try again.";

// Children are nodes or text, never markup, so nothing from a URL or a table can become HTML.
export function element(tag, attributes = {}, ...children) {
  const made = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") made.addEventListener(name, value);
    else made.setAttribute(name, value);
  }
  made.append(...children.flat());
  return made;
}

// A rule's text as nodes, with what stands between backticks as code.
export const withCode = (text) =>
  text.split("`").map((part, at) => (at % 2 ? element("code", {}, part) : part));

// Changes an element's only text, without the restyling that a new text node causes.
export function setText(node, text) {
  if (node.firstChild.data !== text) node.firstChild.data = text;
}

const NUMBERS = new Intl.NumberFormat("en-US");

export const thousands = (number) => NUMBERS.format(number);

export const count = (number, noun) => `${thousands(number)} ${noun}${number === 1 ? "" : "s"}`;

// Storage for the life of the tab. A browser may refuse it, and the pages then do without.
export function remember(key, value) {
  try {
    sessionStorage.setItem(`${root.pathname}${key}`, JSON.stringify(value));
  } catch {}
}

export function recall(key) {
  try {
    return JSON.parse(sessionStorage.getItem(`${root.pathname}${key}`));
  } catch {
    return null;
  }
}

// The one of these spellings that is meant, in any letter case.
export const spelled = (wanted, spellings) =>
  spellings.find((each) => each === wanted) ??
  spellings.find((each) => each.toLowerCase() === wanted.trim().toLowerCase());
