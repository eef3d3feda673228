// The form of any command, with its odds as it is filled in.

import { holdKeys } from "./ahead.js";
import { press } from "./commands.js";
import { $, $$, on } from "./dom.js";
import { complain, showDialog } from "./notices.js";
import { ask, door, showing } from "./server.js";

const READERS = {
  fixed: (control) => JSON.parse(control.value),
  one: (control) => $(":checked", control)?.value,
  several: (control) => $$(":checked", control).map((box) => box.value),
  switch: (control) => $("input", control).checked,
  fields(control) {
    const changed = $$("[data-field]", control).filter((input) => input.value !== input.dataset.was);
    return changed.length ? Object.fromEntries(changed.map((input) => [input.dataset.field, input.value])) : "";
  },
};
const typedIn = (control) => $("input, select", control).value.trim();

function callIn(form) {
  const args = {};
  for (const control of $$("[data-param]", form)) {
    const value = (READERS[control.dataset.widget] ?? typedIn)(control) ?? "";
    if (![String(JSON.parse(control.dataset.default) ?? ""), ""].includes(String(value))) args[control.dataset.param] = value;
  }
  return { command: form.dataset.command, args };
}

function preview(form) {
  if (!("previews" in form.dataset)) return;
  form.showOdds ??= showing($(".odds", form), 60);
  form.showOdds(`${door}/preview`, { call: callIn(form) });
}

document.addEventListener("dialog", () => {
  // On a phone the focus would raise a keyboard over the list.
  if (matchMedia("(pointer: fine)").matches) $("#finder")?.focus();
  const form = $("#dialog form.command");
  if (!form) return;
  const front = $$(".controls:not(.rest) :is(input, select):not([type=hidden], details *)", form);
  const first = front.find((input) => !input.validity.valid) ?? front.find((input) => input.matches("[type=number], [data-field]"));
  (first ?? $("footer button", form)).focus();
  first?.select?.();
  preview(form);
});

async function openForm(wanted) {
  try {
    showDialog(await ask(`${door}/form`, wanted));
    return true;
  } catch (error) {
    complain(error);
  }
}

on("click", "[data-form]", (button) => holdKeys(openForm(JSON.parse(button.dataset.form))));
on("input", "form.command", preview);

on("change", "form.command [data-reshapes]", (_, { target: { form } }) => {
  const call = callIn(form);
  call.args = { ...JSON.parse(form.dataset.front), ...call.args };
  openForm({ call, title: $("h2", form).textContent });
});

on("input", "#finder", ({ value }) => {
  const words = value.toLowerCase().split(" ");
  for (const button of $$("#dialog .commands button")) button.hidden = !words.every((word) => button.textContent.toLowerCase().includes(word));
});

on("submit", ".finder", () => {
  const found = $$("#dialog .commands button:not([hidden])");
  const named = found.find((button) => $("b", button).textContent.toLowerCase().startsWith($("#finder").value.toLowerCase()));
  (named ?? found[0])?.click();
});

on("click", "[data-fills]", (button) => {
  const input = $("input", button.closest("[data-param]"));
  input.value = button.dataset.fills;
  $("footer button", input.form).focus();
  preview(input.form);
});

on("submit", "form.command", async (form, { submitter }) => {
  if (form.sending) return;
  form.sending = true;
  const body = { call: callIn(form), secret: submitter?.name === "secret", dice: form.elements.dice?.value.trim() || null };
  await press(body, { slow: "slow" in form.dataset });
  form.sending = false;
});
