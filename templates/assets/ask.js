// The question box, on the home page and the 404 page.

import { notifyOnArrival } from "./notices.js";
import { linksFor, noTable } from "./question-links.js";
import { read } from "./question-readings.js";
import { urgency, verdictFor } from "./question-verdicts.js";
import { element, LOAD_FAILED, load, root } from "./site.js";
import { claim } from "./url-state.js";

const NOTHING = "No table here has an op, a type, a model or a backend of that name.";

export function start(form) {
  const input = form.querySelector("input");
  const reply = form.parentElement.querySelector("[data-answer]");

  async function ask(question, go) {
    try {
      const answer = await answerTo(question);
      if (answer.isSure) return follow(answer, go);
      reply.replaceChildren(...inPlace(answer));
    } catch {
      reply.replaceChildren(LOAD_FAILED);
    }
  }

  form.addEventListener("submit", (event) => {
    event.preventDefault();
    if (input.value.trim()) ask(input.value, (url) => location.assign(url));
  });
  // A one-line box would run a log's lines together.
  input.addEventListener("paste", (event) => {
    event.preventDefault();
    const text = event.clipboardData.getData("text").trim().replace(/\r?\n/g, " ⏎ ");
    input.setRangeText(text, input.selectionStart, input.selectionEnd, "end");
  });

  claim(["ask"]);
  const early = new URLSearchParams(location.search).get("ask");
  const question = early || (form.closest("[data-not-found]") && nameInAddress());
  if (!question) return;
  input.value = question.replace(/\r?\n/g, " ⏎ ");
  return ask(question, (url) => {
    if (!early) url.search ||= location.search;
    if (!early) url.hash ||= location.hash;
    if (url.pathname !== location.pathname) location.replace(url);
  });
}

// A mistyped address, such as ops/mul_mat/, is a question too.
function nameInAddress() {
  const isInside = location.pathname.startsWith(root.pathname);
  const path = isInside ? location.pathname.slice(root.pathname.length) : "";
  const bare = path.replace(/(?:\/index)?\.html$|\/$/, "");
  return bare.match(/^(?:(?:ops|backends|types|models)\/)?([\w.-]+)$/i)?.[1];
}

async function answerTo(question) {
  const names = await load("names");
  const { readings, strangers, unused, isGuess, isCut } = read(question, names);
  const links = readings.flatMap((reading) => linksFor(reading, names));
  const judge = async (link) => ({ ...link, verdict: await verdictFor(link, names) });
  const judged = await Promise.all(links.filter(({ url }) => url).map(judge));
  const problems = new Set(strangers.length ? [noTable(strangers)] : []);
  for (const { problem } of links) if (problem) problems.add(problem);
  // An unknown word beside a model may be a part of its name, as in "phi 4 mini".
  const isUnderstood = !unused.length || readings[0]?.kind === "op";
  const notes = [
    ...problems,
    !links.length && !problems.size && NOTHING,
    unused.length &&
      `Not recognised, and left out: ${unused.map((word) => `“${word}”`).join(", ")}.`,
    isGuess && "Which op?",
    isCut && "This is a part of what you pasted. For a whole test log, use opsatlas show.",
  ];
  return {
    links: judged.sort((a, b) => urgency(a.verdict) - urgency(b.verdict)),
    notes: notes.filter(Boolean),
    isSure: links.length === 1 && !problems.size && isUnderstood && !isGuess,
  };
}

function follow({ links: [{ label, url, verdict }], notes }, go) {
  const target = new URL(url, root);
  const reading = `Read as ${label}${verdict ? `: ${verdict.text}` : ""}`;
  notifyOnArrival(target, [/[.)]$/.test(reading) ? reading : `${reading}.`, ...notes].join(" "));
  go(target);
}

function inPlace({ links, notes }) {
  const item = ({ label, url, verdict }) =>
    element(
      "li",
      {},
      element("a", { href: new URL(url, root) }, label),
      verdict ? [" ", element("span", { class: `oa-pill ${verdict.css}` }, verdict.text)] : [],
    );
  const list = element("ul", { class: "oa-lines" }, links.map(item));
  return [...notes.map((note) => element("p", {}, note)), ...(links.length ? [list] : [])];
}
