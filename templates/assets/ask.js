// The question box, on the home page and the 404 page.
import { answer } from "./question.js";
import { element, LOAD_FAILED, load, root } from "./site.js";

export function start(form) {
  const input = form.querySelector("input");
  const reply = form.parentElement.querySelector("[data-answer], .oa-answer");

  async function ask(question, go) {
    const found = await load("names").then(
      (names) => answer(question, names),
      () => ({ message: LOAD_FAILED, choices: [] }),
    );
    if (found.url) return go(new URL(found.url, root));
    const links = found.choices.map(({ name, url }) =>
      element("li", {}, element("a", { href: new URL(url, root) }, name)),
    );
    reply.replaceChildren(
      element("p", {}, found.message),
      element("ul", { class: "oa-chips" }, links),
    );
  }

  form.addEventListener("submit", (event) => {
    event.preventDefault();
    if (input.value.trim()) ask(input.value, (url) => location.assign(url));
  });

  // This is where a question lands that was sent before the script had loaded.
  const early = new URLSearchParams(location.search).get("ask");
  if (early) {
    input.value = early;
    return ask(early, (url) => location.replace(url));
  }

  // A mistyped address, such as ops/mul_mat/, is a question too.
  const inside = location.pathname.startsWith(root.pathname) && form.closest("[data-not-found]");
  const path = inside ? location.pathname.slice(root.pathname.length) : "";
  const [, name] =
    path.match(/^(?:(?:ops|backends|types)\/)?([\w-]+)(?:\.html|\/(?:index\.html)?)?$/i) ?? [];
  if (!name) return;
  input.value = name;
  ask(name, (url) => {
    url.search ||= location.search;
    url.hash ||= location.hash;
    if (url.pathname !== location.pathname) location.replace(url);
  });
}
