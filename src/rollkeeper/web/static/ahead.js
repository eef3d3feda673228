// Keys typed while their field is still on its way are kept for it. They would otherwise land in the damage field.

import { isTyping } from "./dom.js";
import { pause } from "./server.js";

const LONGEST_WAIT = 10_000;
const holds = new Set();
const kept = [];

/** Keeps keys until `ready` settles. If it gives a true value they are typed then, and otherwise dropped. */
export async function holdKeys(ready) {
  holds.add(ready);
  const arrived = await Promise.race([ready, pause(LONGEST_WAIT)]);
  if (!holds.delete(ready)) return;
  if (!arrived) kept.length = 0;
  while (!holds.size && kept.length) replay(kept.shift());
}

function replay(key) {
  if (!document.activeElement.dispatchEvent(new KeyboardEvent("keydown", { key, bubbles: true, cancelable: true }))) return;
  const field = document.activeElement;
  if (key === "Enter") field.form?.requestSubmit(field.type === "submit" ? field : undefined);
  else if (isTyping()) document.execCommand(key === "Backspace" ? "delete" : "insertText", false, key);
}

function keep(event) {
  const { key } = event;
  if (!holds.size || event.ctrlKey || event.metaKey || !/^(.|Enter|Backspace)$/.test(key)) return;
  kept.push(key);
  event.preventDefault();
  event.stopImmediatePropagation();
}

addEventListener("keydown", keep, true);

// A tap may pick another target, and the keys were not meant for that one.
addEventListener("pointerdown", () => {
  holds.clear();
  kept.length = 0;
});
