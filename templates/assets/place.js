// Keeps the reader's place. Widgets change a page's height after the browser has scrolled it.

import { spelled } from "./site.js";

const SETTLED_AFTER_MS = 100;
let timer;
let hasMoved = false;

// On a slow connection the reader may scroll before the widgets are ready, and must stay there.
export function watchReader() {
  hasMoved = false;
  for (const name of ["wheel", "touchmove", "keydown", "pointerdown"]) {
    addEventListener(name, noteMove, { passive: true });
  }
}

function noteMove() {
  hasMoved = true;
}

export const savedPlace = () => history.state?.opsatlasPlace;

export function savePlace() {
  clearTimeout(timer);
  history.replaceState({ ...history.state, opsatlasPlace: scrollY }, "");
}

export function savePlaceSoon() {
  clearTimeout(timer);
  timer = setTimeout(savePlace, SETTLED_AFTER_MS);
}

// Goes back to where the reader was, or else to the anchor, in whatever letter case it is.
export function restorePlace(saved) {
  if (hasMoved) return;
  const ids = [...document.querySelectorAll(".oa [id]")].map(({ id }) => id);
  const id = spelled(location.hash.slice(1), ids);
  if (saved !== undefined) scrollTo({ top: saved, behavior: "instant" });
  else if (id && `#${id}` !== location.hash) location.replace(`#${id}`);
  else if (id) document.getElementById(id).scrollIntoView({ behavior: "instant" });
}
