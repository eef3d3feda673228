// A list that is put together by taps, in order. Its field holds it, joined by commas, and can be typed in too.

import { $, $$, make, on } from "./dom.js";

const itemsOf = (control) => $("input", control).value.split(",").map((each) => each.trim()).filter(Boolean);

function draw(control) {
  const items = itemsOf(control);
  const offers = $$("[data-appends]", control);
  const titleOf = (item) => offers.find(({ dataset }) => dataset.appends === item)?.textContent ?? item;
  const chip = (item, at) => make("button", { type: "button", value: at, ariaLabel: `Take out ${titleOf(item)}` }, `${at + 1}. ${titleOf(item)}`);
  $("ol", control).replaceChildren(...items.map((item, at) => make("li", {}, chip(item, at))));
  if ("distinct" in control.dataset) for (const offer of offers) offer.ariaDisabled = items.includes(offer.dataset.appends);
}

function change(button, edit) {
  const control = button.closest(".control.series");
  $("input", control).value = edit(itemsOf(control)).join(", ");
  draw(control);
  return control;
}

on("click", "[data-appends]:not([aria-disabled=true])", (button) => change(button, (items) => [...items, button.dataset.appends]));

on("click", "ol.series button", (button) => {
  const control = change(button, (items) => items.filter((_, at) => at !== Number(button.value)));
  ($("ol button", control) ?? $("[data-appends]", control))?.focus({ preventScroll: true });
});

on("input", ".control.series", draw);
document.addEventListener("dialog", () => $$("#dialog .control.series").forEach(draw));
