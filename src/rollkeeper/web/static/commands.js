// Sending commands, and showing their replies.

import { $, $$, make, on } from "./dom.js";
import { isOffline } from "./live.js";
import { newestIsInSight } from "./news.js";
import { complain, isFree, showDialog, shown, toast } from "./notices.js";
import { Refusal, door, sendUntilAnswered } from "./server.js";

const MODE = `${door} mode`;
let queue = Promise.resolve();
let lastUsed;

for (const type of ["click", "submit"]) addEventListener(type, ({ target }) => (lastUsed = target), true);

export function suggestMode(usual) {
  const chosen = localStorage.getItem(MODE) ?? usual;
  for (const option of $$("#modes input")) option.checked = option.value === chosen;
}

on("click", "#modes input", (option, event) => {
  localStorage.setItem(MODE, option.value);
  // After a click the arrows are meant for the creatures. Whoever came here by Tab keeps them.
  if (event.detail) option.blur();
});

/** Gives the reply, or undefined after a refusal. Taps keep their order; a question, which may be slow, holds up none. */
export async function run(body, { slow = false, stays = false } = {}) {
  const send = (signal, onStage) => sendUntilAnswered(`${door}/do`, { mode: $("#modes :checked").value, watch: Boolean(onStage), ...body }, signal, onStage);
  const [used, page] = [lastUsed, shown];
  // A prompt lies on top of a dialog, and is no part of it.
  const from = used?.closest("#prompts") ? null : $("dialog[open]");
  try {
    if (isOffline()) throw new Refusal("The table is offline, so nothing was sent. Do it again once it is back.");
    const reply = await (slow ? import("./questions.js").then(({ watched }) => watched(send, from, page)) : (queue = queue.catch(() => {}).then(() => send())));
    if (reply.isOnShow) return reply;
    if ((!stays || reply.waiting.length) && page === shown) from?.close();
    tell(reply, stays);
    document.dispatchEvent(new CustomEvent("reply", { detail: reply }));
    return reply;
  } catch (error) {
    if (error.name === "AbortError") return;
    complain(error, ...(error.forcible ? [overruling(body, { slow, stays }, used)] : []));
  }
}

/** A field gets its refused text back. Once that is allowed it must go, or Enter would give the command again. */
function overruling(body, options, used) {
  const field = used?.matches("form") && !used.closest("dialog") ? $("input", used) : null;
  async function allow() {
    const refused = field?.value;
    toast([]);
    if (!(await press({ ...body, force: true }, options)) || !field || field.value !== refused) return;
    used.reset();
    field.dispatchEvent(new Event("input", { bubbles: true }));
  }
  return make("button", { onclick: allow }, "Allow it anyway");
}

/** As `run`, for a button or a form, after which the keys may be meant for a roll that it asks for. */
export function press(body, options) {
  const replied = run(body, options);
  const asks = body.dice === "ask" || $("#modes :checked").value !== "auto";
  if (asks && !options.slow) document.dispatchEvent(new CustomEvent("asking", { detail: replied }));
  return replied;
}

function offer(reports) {
  if (isFree()) return showDialog(reports);
  toast([make("p", {}, "The answer is ready."), make("button", { onclick: () => showDialog(reports) }, "Show it")], { seconds: 600 });
}

function tell(reply, stays) {
  if (reply.reports && !stays) return offer(reply.reports);
  const logInSight = newestIsInSight() && !$("dialog[open]");
  const lines = reply.waiting.length ? [] : logInSight ? reply.unlogged : reply.lines;
  const told = (lines.length && !reply.unlogged.length ? reply.gist : lines).map((line) => make("p", { innerHTML: line }));
  const more = lines.length > told.length ? [make("p", { className: "note" }, "The log has the rest.")] : [];
  const className = reply.unlogged.length === reply.lines.length ? "unlogged" : "";
  toast([...told, ...more], { className, seconds: 4 + told.length });
}

// A reply that put nothing in the log tells how things stood, such as that a command waits. Later news outdates it.
document.addEventListener("news", ({ detail: { come } }) => come.length && $("#toast .unlogged") && toast([]));

on("click", "[data-do]", (button) => {
  const { dataset } = button;
  if (button.sending && !("repeats" in dataset)) return;
  if (dataset.confirm && !confirm(dataset.confirm)) return;
  button.sending = true;
  press(JSON.parse(dataset.do), { stays: "stays" in dataset, slow: "slow" in dataset }).then(() => (button.sending = false));
});
