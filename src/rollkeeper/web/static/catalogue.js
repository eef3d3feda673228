// The catalogue: searching as one types, and fetching an entry as it is opened.

import { $, $$, morph, on } from "./dom.js";
import { complain } from "./notices.js";
import { ask, door, newestOnly } from "./server.js";

const newest = newestOnly(200);
const results = $("#results");

async function read(found, tier = "") {
  const query = new URLSearchParams({ key: found.dataset.id, tier });
  await ask(`${door}/catalogue/entry?${query}`).then((html) => morph($("div", found), html), complain);
}

async function search(form) {
  const query = new URLSearchParams(new FormData(form));
  history.replaceState(null, "", `?${query}`);
  results.ariaBusy = true;
  const html = await newest(`${door}/catalogue?${query}&part`);
  if (html === undefined) return;
  results.innerHTML = html;
  results.ariaBusy = false;
}

on("input", "#search", search);
on("submit", "#search", (_, event) => event.preventDefault());
on("click", "[data-tier]", (button) => read(button.closest(".found"), button.dataset.tier));
// A toggle does not bubble.
results.addEventListener("toggle", ({ target }) => target.open && read(target), true);
for (const found of $$(".found[open]")) read(found);
