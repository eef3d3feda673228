// The command bar: completion, history, and the odds of the line before it is given.

import { run } from "./commands.js";
import { $, make, on } from "./dom.js";
import { closeDialogs } from "./notices.js";
import { newestOnly, showing } from "./server.js";

const input = $("#line");
const list = $("#offers");
const complete = newestOnly();
const showOdds = showing($("#bar-odds"), 200);
const past = JSON.parse(localStorage.getItem("lines")) ?? [];
let offers = [];
let chosen = -1;
let recalled = -1;
let looking;

function draw() {
  const item = (offer, at) =>
    make("li", { id: `offer-${at}`, role: "option", ariaSelected: at === chosen, value: at }, make("code", {}, offer.text), make("small", {}, offer.help));
  list.replaceChildren(...offers.map(item));
  list.children[chosen]?.scrollIntoView({ block: "nearest" });
  input.ariaExpanded = offers.length > 0;
  input.setAttribute("aria-activedescendant", chosen < 0 ? "" : `offer-${chosen}`);
}

async function look({ offering = true } = {}) {
  const line = input.value;
  chosen = -1;
  showOdds(line.trim() && "/gm/preview", { line });
  const found = await complete(offering && line.trim() && "/gm/complete", { line: line.slice(0, input.selectionStart) });
  if (found === undefined) return;
  offers = found || [];
  draw();
}

function accept(offer) {
  const before = [...input.value.slice(0, input.selectionStart)].slice(0, offer.start).join("");
  input.setRangeText(offer.text + (offer.text.endsWith("=") ? "" : " "), before.length, input.selectionStart, "end");
  looking = look();
}

function recall(by) {
  recalled = Math.max(-1, Math.min(past.length - 1, recalled + by));
  input.value = past[recalled] ?? "";
  look({ offering: false });
}

input.addEventListener("input", () => (looking = look()));

input.addEventListener("keydown", async (event) => {
  const by = { ArrowDown: 1, ArrowUp: -1 }[event.key];
  const completes = event.key === "Tab" && !event.shiftKey && (offers.length || /\S$/.test(input.value));
  if (!by && !completes && !(event.key === "Enter" && chosen >= 0)) return;
  event.preventDefault();
  if (by && !offers.length) return recall(-by);
  if (by) {
    chosen = (Math.max(chosen, by < 0 ? 0 : -1) + by + offers.length) % offers.length;
    return draw();
  }
  await looking;
  if (offers.length) accept(offers[Math.max(0, chosen)]);
});

on("mousedown", "#offers li", (item, event) => {
  event.preventDefault();
  accept(offers[item.value]);
});

on("click", "[data-starts]", (button) => {
  closeDialogs();
  input.value = button.dataset.starts;
  input.focus();
  look();
});

on("submit", "#bar", async () => {
  const line = input.value.trim();
  if (!line) return;
  if (line !== past[0]) past.unshift(line);
  localStorage.setItem("lines", JSON.stringify(past.slice(0, 100)));
  [input.value, recalled] = ["", -1];
  look();
  if (!(await run({ line }, { slow: true })) && !input.value) input.value = line;
});
