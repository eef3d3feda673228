// The page's one event stream: it keeps the regions up to date, and says so whenever it cannot.

import { $, morph } from "./dom.js";
import { door, eventsOf, pause, room } from "./server.js";

const SILENCE = 10_000;
const GRACE = 400;
const AFTER_TOUCH = 150;
const LONGEST_TOUCH = 2000;

let connection = new AbortController();
let heard = Date.now();
let doubt;
let held = {};
let touching = false;
let release;

export const isTouching = () => touching;
export const isOffline = () => !$("#offline").hidden;

function lost() {
  doubt ??= setTimeout(() => ($("#offline").hidden = false), GRACE);
}

function found() {
  heard = Date.now();
  doubt = clearTimeout(doubt);
  $("#offline").hidden = true;
}

function apply() {
  if (touching || !Object.keys(held).length) return;
  const { meta, ...regions } = held;
  held = {};
  if (meta && meta.room !== room) return location.reload();
  for (const [id, html] of Object.entries(regions)) morph(document.getElementById(id), html);
  document.dispatchEvent(new CustomEvent("update", { detail: { meta, regions } }));
}

function holdFor(milliseconds) {
  touching = true;
  clearTimeout(release);
  release = setTimeout(() => {
    touching = false;
    apply();
  }, milliseconds);
}

/** A region comes whole, or as a list of new text and of slices of the text that it had, which count code points. */
export function rebuilt(old, sent) {
  if (!Array.isArray(sent)) return sent;
  const points = [...old];
  return sent.map((edit) => (typeof edit === "string" ? edit : points.slice(...edit).join(""))).join("");
}

async function listen() {
  const known = {};
  const response = await fetch(`${door}/events`, { signal: connection.signal });
  if ([401, 409].includes(response.status)) return location.reload();
  if (!response.ok) return;
  for await (const updates of eventsOf(response)) {
    for (const update of updates) {
      for (const [id, sent] of Object.entries(update)) held[id] = known[id] = rebuilt(known[id], sent);
      found();
    }
    apply();
  }
}

async function stayConnected() {
  for (;;) {
    connection = new AbortController();
    heard = Date.now();
    if (!document.hidden) await listen().catch(() => {});
    lost();
    await Promise.race([pause(600), new Promise((resolve) => (document.onvisibilitychange = resolve))]);
  }
}

// Nothing moves while a finger or a button is down.
addEventListener("pointerdown", () => holdFor(LONGEST_TOUCH));
for (const type of ["pointerup", "pointercancel"]) {
  addEventListener(type, (event) => holdFor(event.pointerType === "touch" ? AFTER_TOUCH : 0));
}

// A hidden tab gives up its stream, since a browser allows only about six to one server.
addEventListener("visibilitychange", () => document.hidden && connection.abort());
addEventListener("offline", () => connection.abort());
setInterval(() => Date.now() - heard > SILENCE && connection.abort(), 500);
stayConnected();
