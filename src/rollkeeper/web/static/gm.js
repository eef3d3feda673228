// The GM's screen.

import "./abilities.js";
import "./ahead.js";
import "./answers.js";
import "./awaited.js";
import "./bar.js";
import { showTab } from "./buttons.js";
import { run, suggestMode } from "./commands.js";
import { $, on } from "./dom.js";
import "./forecast.js";
import "./forms.js";
import "./hit.js";
import "./keys.js";
import "./maps.js";
import { onceMapped } from "./mapped.js";
import { closeDialogs, keepOnTop } from "./notices.js";
import "./pictures.js";
import "./questions.js";
import "./series.js";
import "./uploads.js";

document.addEventListener("update", ({ detail: { meta } }) => meta && suggestMode(meta.seated.length ? "players" : "auto"));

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

on("click", "#behind button", () => {
  closeDialogs();
  showTab("log");
  $("#waiting :is(input, button)")?.focus();
});

onceMapped(() => import("./map_gm.js"));
suggestMode("auto");
keepOnTop($("#behind"));
onceMapped(() => import("./map_tools.js"));
