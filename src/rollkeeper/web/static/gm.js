// The GM's screen.

import { holdKeys } from "./ahead.js";
import "./bar.js";
import { showTab } from "./buttons.js";
import { run, suggestMode } from "./commands.js";
import { $, $$, isTyping, on } from "./dom.js";
import "./forms.js";
import "./hit.js";
import "./keys.js";
import { showing } from "./server.js";

const FORECAST_DELAY = 400;
const showForecast = showing($("#forecast"), FORECAST_DELAY);
const ROLLS = ".due:not([data-asked]) input";
let awaited;
let shown;
const arrivals = [];

/** Once this tab's command waits for the GM's own dice, the first of them takes the keys. */
function goToRoll() {
  const pending = $(`.pending[data-id="${awaited}"]`);
  shown = Boolean(pending);
  if (!pending) return;
  if ($(".due:not([data-asked])", pending)) showTab("log");
  const input = $$(ROLLS, pending).find((each) => !each.form.sending);
  if (input && !(isTyping() && (document.activeElement.value || document.activeElement.matches(ROLLS)))) input.focus();
  for (const arrive of arrivals.splice(0)) arrive(true);
}

document.addEventListener("asking", ({ detail: replied }) => {
  awaited = undefined;
  const arrival = new Promise((arrive) => {
    arrivals.push(arrive);
    replied.then((reply) => reply?.waiting.length || arrive(reply));
  });
  holdKeys(arrival);
});

document.addEventListener("reply", ({ detail }) => {
  awaited = detail.waiting[0]?.id;
  goToRoll();
});

document.addEventListener("update", ({ detail: { meta, regions } }) => {
  if ("waiting" in regions && (!shown || document.activeElement === document.body)) goToRoll();
  if (!meta) return;
  suggestMode(meta.seated.length ? "players" : "auto");
  showForecast("/gm/forecast");
});

on("submit", ".due", (form) => {
  const inputs = $$(ROLLS, form.closest(".pending"));
  inputs[inputs.indexOf(form.elements.faces) + 1]?.focus();
});

on("submit", "#foes", async (form) => {
  const input = form.elements.line;
  const line = input.value;
  input.value = "";
  input.blur();
  if (await run({ call: { command: "muster", args: { foes: line } } })) return;
  input.value ||= line;
  input.focus();
});

on("click", "[data-dismiss]", (button) => ($("#invitation").dataset.dismissed = button.dataset.dismiss));

suggestMode("auto");
