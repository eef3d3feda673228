// Building or levelling a character. The server keeps the draft and draws each step.

import "./clicks.js";
import { $, $$, make, on } from "./dom.js";
import { ask, Refusal, room } from "./server.js";

const LOOK_EVERY = 1500;
const PATIENCE = 15_000;
const draft = $("#draft");
let isBusy = false;

const form = () => $("form", draft);

function say(text) {
  $("#toast").replaceChildren(...(text ? [make("div", { className: "refusal" }, make("p", {}, text))] : []));
}

/** A page that is only looked at again keeps what is picked or typed on it, unless the draft has changed. */
async function post(change, value = "") {
  const { revision, waits } = form().dataset;
  const answer = await ask(location.href, { change, value, revision: Number(revision), room }, AbortSignal.timeout(PATIENCE));
  $("#offline").hidden = true;
  if (answer.go) return location.assign(answer.go);
  const fresh = $("form", make("template", { innerHTML: answer.html }).content);
  const isOvertaken = form().dataset.revision !== revision;
  if (change === "look" && (isOvertaken || (fresh.dataset.revision === revision && fresh.dataset.waits === waits))) return;
  draft.replaceChildren(fresh);
  ($("[autofocus]", draft) ?? $("h1", draft)).focus();
  showPicked();
}

const look = () => post("look").catch((error) => (error instanceof Refusal ? location.reload() : ($("#offline").hidden = false)));

async function send(change, value) {
  if (isBusy) return;
  isBusy = draft.ariaBusy = true;
  say("");
  try {
    await post(change, value);
  } catch (error) {
    say(error instanceof Refusal ? error.message : "The table did not answer. Your draft is safe, so try again.");
    await look();
  }
  isBusy = draft.ariaBusy = false;
}

/** The whole text goes below the list, so that nothing moves under a finger. */
function showPicked() {
  if ($(".picks :checked")) $("footer .primary").disabled = false;
  const lines = $$(":checked ~ .lines > *", draft).map((line) => make("p", {}, line.textContent));
  $("#described").replaceChildren(...lines);
  $("#described").hidden = !lines.length;
  $("#described").scrollTop = 0;
  $(".picks label:has(:checked)")?.scrollIntoView({ block: "nearest" });
}

on("change", "[type=radio]", showPicked);

on("input", "#filter", ({ value }) => {
  const words = value.toLowerCase().split(/\s+/);
  for (const row of $$(".picks label, .locked li")) row.hidden = !words.every((word) => row.textContent.toLowerCase().includes(word));
  if (value && $(".locked")) $(".locked").open = true;
});

on("submit", "form", (_, event) => {
  event.preventDefault();
  const button = $("footer .primary:not([type=button])");
  if (button) send(button.dataset.change, new FormData(form()).get("value") ?? "");
});

on("click", "[type=button][data-change]", ({ dataset }) => {
  if (dataset.confirm && !confirm(dataset.confirm)) return;
  send(dataset.change, dataset.from ? form().elements[dataset.from].value : dataset.value);
});

on("click", "#toast > div", () => say(""));
addEventListener("pageshow", (event) => event.persisted && look());
setInterval(() => "waits" in form().dataset && !isBusy && !document.hidden && look(), LOOK_EVERY);
showPicked();
