// Which backends a question is about. Logs name many that are beside the point.

const LISTS_BACKENDS = /\b(?:loaded|registered) (?:\w+ )?(?:backend|device)\b/i;
const BEFORE_THE_FALLBACK =
  /\b(?:fall\w*.?back|fell back|moved|assigned|offload\w*)\b[\w ]{0,16}$/i;

// The backends for `line`: its own, else those of the other lines, else those of named hardware.
export function backendsFor(line, lines, { backends }, isLog) {
  const everywhere = lines.flatMap(named);
  // ROCm is built from CUDA's code, so its logs are full of CUDA's name.
  const real = ({ entry, inIdentifier }) =>
    ((isLog || inIdentifier) &&
      everywhere.find((other) => other.entry.builtFrom.includes(entry.name))?.entry) ||
    entry;
  const telling = lines.filter(({ text }) => !LISTS_BACKENDS.test(text));
  const choices = [line ? named(line) : [], telling.flatMap(named), everywhere];
  const candidates = choices.map((mentions) => [...new Set(mentions.map(real))]);
  const chosen = candidates.find((each) => each.length);
  if (!chosen) return ofHardware(lines).map((name) => backends.find((each) => each.name === name));
  // Every build has the CPU backend, and many load RPC without using it.
  const others = chosen.filter(({ name }) => name !== "CPU" && name !== "RPC");
  return isLog && others.length ? others : chosen;
}

const named = ({ text, found }) =>
  found.filter(
    ({ kind, entry, at }) =>
      kind === "backend" && !(entry.name === "CPU" && BEFORE_THE_FALLBACK.test(text.slice(0, at))),
  );

// "Qualcomm Adreno" narrows the choice, whereas "Radeon or RTX" widens it.
function ofHardware(lines) {
  const hardware = lines.flatMap(({ found }) => found.filter(({ kind }) => kind === "hardware"));
  const lists = hardware.map(({ entry }) => entry.backends);
  const all = [...new Set(lists.flat())];
  const shared = all.filter((name) => lists.every((list) => list.includes(name)));
  return shared.length ? shared : all;
}
