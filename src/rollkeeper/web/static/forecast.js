// The running forecast, and the tactics that it follows. It is worked out only while it is in sight.

import { $, $$, make, morph, on } from "./dom.js";
import { tacticsIn } from "./forms.js";
import { complain } from "./notices.js";
import { ask, eventsOf, pause } from "./server.js";

const AFTER_A_CHANGE = 250;
const home = $("#forecast");
let work;
let isDue = true;
let isInView = true;

const isLookedAt = () => !document.hidden && (isInView || Boolean($("dialog[open] .forecast")));

/** The last figure stays, dimmed, until there is one to take its place. */
function show(html) {
  const isBlank = Boolean($("[data-blank]", make("template", { innerHTML: html }).content));
  for (const place of $$(".forecast")) {
    if (!isBlank || !$(".headline", place)) morph(place, html.trim());
    place.ariaBusy = isBlank;
  }
}

/** The server ends a forecast that is no longer true, so a change that leaves the fight as it was does not restart it. */
async function keepUp() {
  if (work) return;
  while (isDue && isLookedAt()) {
    const { signal } = (work = new AbortController());
    if (home.firstChild) await pause(AFTER_A_CHANGE);
    isDue = false;
    try {
      const response = await fetch("/gm/forecast", { signal });
      if (response.ok) for await (const frames of eventsOf(response)) frames.forEach(({ html }) => show(html));
    } catch {
      isDue ||= signal.aborted;
    }
  }
  work = undefined;
}

const look = () => (isLookedAt() ? keepUp() : work?.abort());

document.addEventListener("update", ({ detail: { meta } }) => {
  isDue ||= Boolean(meta);
  look();
});
addEventListener("visibilitychange", look);
$("#dialog").addEventListener("close", look);
new IntersectionObserver((changes) => {
  isInView = changes.at(-1).isIntersecting;
  look();
}).observe(home.parentNode);

document.addEventListener("dialog", () => {
  $("#dialog .forecast")?.append(...home.cloneNode(true).childNodes);
  look();
});

let saving = Promise.resolve();

on("change", "#tactics", (control) => {
  saving = saving.then(() => ask("/gm/tactics", tacticsIn(control))).catch(complain);
});
