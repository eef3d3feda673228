// The page of what a creature can do: the figures on one target at a time and, for the GM, the ranking.

import { $, $$, make, morph, on } from "./dom.js";
import { isTouching } from "./live.js";
import { Refusal, ask, door, newestOnly, pause } from "./server.js";

const SETTLING = 350;
const newest = newestOnly();
let target = "";
let ranking;
let latest;
let isPointedAt = false;

const page = () => $("dialog[open] #advice");
const partOf = (html, selector) => $(selector, make("template", { innerHTML: html }).content);

/** A finger may be on its way to where a row was. One that has just moved or come takes no tap. */
function morphGently(element, html) {
  const placeOf = (row) => row.getBoundingClientRect().top;
  const before = new Map($$("li", page()).map((row) => [row, placeOf(row)]));
  morph(element, html);
  for (const row of $$("li", page()).filter((each) => before.get(each) !== placeOf(each))) {
    row.classList.add("is-settling");
    setTimeout(() => row.classList.remove("is-settling"), SETTLING);
  }
}

/** Shows one part of the page as the server now has it. Gives false if a later wish has overtaken it. */
async function load(selector, more = "") {
  const asking = page();
  const html = await newest(`${asking.dataset.path}&${new URLSearchParams({ target })}${more}`);
  while (isTouching()) await pause(50);
  if (!html || page() !== asking) return false;
  const [old, fresh] = [$(selector, asking.parentNode), partOf(html, selector)];
  morphGently(old, fresh.innerHTML);
  old.ariaBusy = fresh.ariaBusy;
  return true;
}

const weigh = () => load(".legal", "&figures");

/** Under the pointer, the rows keep their order and only their figures and places change. */
function showRanking() {
  const place = $("#ranking", page() ?? make("div"));
  if (!place || !latest) return;
  const fresh = partOf(latest, ".ranking");
  const order = $$("li", place).map((row) => row.dataset.id);
  if (isPointedAt || isTouching()) $("ol", fresh).append(...$$("li", fresh).sort((one, other) => order.indexOf(one.dataset.id) - order.indexOf(other.dataset.id)));
  morphGently(place, fresh.outerHTML);
}

async function rank() {
  const place = $("#ranking");
  ranking?.abort();
  latest = undefined;
  if (!place) return;
  const { signal } = (ranking = new AbortController());
  function take({ reports, share = 1 }) {
    if (!place.isConnected || !page()) return signal === ranking.signal && ranking.abort();
    $("progress", place.parentNode).value = share;
    latest = reports ?? latest;
    showRanking();
  }
  try {
    take(await ask(`${door}/do`, { ...JSON.parse(place.dataset.asks), watch: true }, signal, take));
  } catch (error) {
    if (signal.aborted) return;
    $(".note", place).textContent = error instanceof Refusal ? error.message : "The ranking broke off.";
    take({});
  }
}

export function begin() {
  [target, isPointedAt] = ["", false];
  weigh();
  rank();
}

on("click", "[data-aims]", async (button) => {
  target = button.dataset.aims;
  if (await load(".legal")) weigh();
});

document.addEventListener("pointermove", ({ target: under, pointerType }) => {
  const was = isPointedAt;
  isPointedAt = pointerType === "mouse" && Boolean(under.closest?.("#ranking li"));
  if (was && !isPointedAt) showRanking();
});

$("#dialog").addEventListener("close", () => {
  if (page()) return;
  newest();
  ranking?.abort();
});

// Only the GM's screen is told of each entry. A phone goes by the regions that a fight changes.
document.addEventListener("update", async ({ detail: { meta, regions } }) => {
  if (!page() || !(meta || (door === "/play" && ["sheet", "order", "turn"].some((id) => id in regions)))) return;
  ranking?.abort();
  if (!(await load("#advice"))) return;
  weigh();
  rank();
});
