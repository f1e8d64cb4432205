// Prints how each question on standard input is read. The argument is a site's assets folder.
import { readFileSync } from "node:fs";
import { pathToFileURL } from "node:url";

const assets = process.argv[2];
const { read } = await import(pathToFileURL(`${assets}/question-readings.js`));
const names = JSON.parse(readFileSync(`${assets}/data/names.json`));

function inWords({ kind, op, model, type, quant, cache, backend, other, filters = [], unknown }) {
  const subjects = [op, model, type, quant, cache].map((each) => each?.id ?? each?.name ?? each);
  const own = filters.filter(([key]) => !(key in (op?.asWeight?.form ?? {})));
  const terms = own.map(([key, value]) => `${key}=${value}`);
  const parts = [kind, ...subjects, ...terms, backend?.name, other?.name, unknown && "unknown"];
  return parts.filter(Boolean).join(" ");
}

const answers = JSON.parse(readFileSync(0)).map((question) => {
  const { readings, strangers, unused } = read(question, names);
  return [...readings.map(inWords), ...[...strangers, ...unused].map((word) => `? ${word}`)];
});
console.log(JSON.stringify(answers));
