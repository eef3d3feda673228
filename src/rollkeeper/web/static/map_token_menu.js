// What the GM can change about a token, and placing a whole side around a hex.

import { $, $$, make } from "./dom.js";
import { hexesOf, overlay, patch, tokenAt, tokenOf } from "./map_drawing.js";
import { button, registerTool, say, toolInHand, useTool } from "./map_input.js";
import { send } from "./map_sending.js";
import { hexUnder } from "./map_view.js";

const SIZES = [1, 3, 7, 19];
/** The name of the creature, or else the hex, that the menu is for. */
let subject = {};
let shown;

function tokenMenu(token) {
  const [names, hexes, isHidden] = [[token.dataset.id], hexesOf(token), token.matches(".is-hidden")];
  const size = (count) => make("button", { onclick: () => send("token size", { names, hexes: count }), ariaPressed: count === hexes.length }, count);
  const picture = button("Picture");
  Object.assign(picture.dataset, { picture: "token", names: JSON.stringify(names) });
  return [
    make("b", {}, names[0]),
    make("div", { className: "segments sizes", role: "group", ariaLabel: "Size in hexes" }, make("small", {}, "Size in hexes"), ...SIZES.map(size)),
    picture,
    button(isHidden ? "Reveal" : "Hide", () => send(isHidden ? "reveal" : "hide", { names })),
    button("Off the map", () => send("unplace", { names })),
  ];
}

function hexMenu(hex) {
  const place = (words, name) => button(words, async () => (await send("place", { name, hex })) && open({}));
  const waiting = $$("#map-tray [data-side=foe]").map((each) => each.dataset.id);
  return [`Around ${hex}, place`, place("The party", "party"), ...(waiting.length ? [place("Foes not on the map", waiting)] : [])];
}

/** The menu stays as it is, with its focus, unless what it says has changed. */
function draw() {
  const token = tokenOf(subject.name);
  const marked = token ? hexesOf(token) : subject.hex ? [subject.hex] : [];
  const [words, ...buttons] = token ? tokenMenu(token) : subject.hex ? hexMenu(subject.hex) : ["Tap a token to change it, or a free hex to place a whole side."];
  overlay("token", marked.length ? [patch(marked, "brush")] : [], { over: true });
  const contents = JSON.stringify([subject, buttons.map((each) => each.outerHTML), $("#map-tray").textContent]);
  if (contents !== shown) say(words, ...buttons);
  shown = contents;
}

function open(wanted) {
  [subject, shown] = [wanted, undefined];
  if (toolInHand() === "token") draw();
}

registerTool("token", {
  enter: () => open({}),
  leave: () => overlay("token"),
  tap: (hex) => open(tokenAt(hex) ? { name: tokenAt(hex).dataset.id } : { hex }),
});

document.addEventListener("update", () => toolInHand() === "token" && draw());

$("#map-view").addEventListener("contextmenu", (event) => {
  const token = event.button === 2 && tokenAt(hexUnder(event));
  if (!token) return;
  useTool("token");
  open({ name: token.dataset.id });
});
