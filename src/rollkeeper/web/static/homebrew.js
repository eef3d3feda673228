// The homebrew page. A draft is kept in the browser after every change, until it is saved or thrown away.

import "./clicks.js";
import { $, $$, make, morph, on } from "./dom.js";
import { Form } from "./homebrew_form.js";
import { complain, toast } from "./notices.js";
import { Refusal, ask, pause, room, sendUntilAnswered } from "./server.js";

const HERE = "/gm/homebrew";
const KEPT = `homebrew ${room} `;
const QUIET = 400;
const LARGEST_FILE = 200_000;

const form = ask(`${HERE}/form`).then((rules) => new Form($("#form"), rules, formChanged));
/** `saved` is the campaign's text as it was opened. A `document` is newer than the `text`. */
let draft;
let edits = 0;
let checking = Promise.resolve();
let earlier = [];
let tier = "";
let trial;

const guarded = (work) => (...given) => work(...given).catch(complain);
const keptText = async (file) => (await ask(`${HERE}/kept?${new URLSearchParams({ file })}`)).text;
const carryOut = (command, args) => sendUntilAnswered("/gm/do", { call: { command, args } });
const isUnsaved = () => draft.document !== undefined || draft.text !== draft.saved;
const inText = () => !$("#text").hidden;

function keep() {
  if (isUnsaved()) localStorage.setItem(KEPT + draft.id, JSON.stringify(draft));
  else localStorage.removeItem(KEPT + draft.id);
  $("#standing").textContent = isUnsaved() ? "Not saved yet. This browser keeps the draft." : "Saved.";
  $("#step-back").disabled = earlier.length < 2;
}

function changed() {
  const edit = (edits += 1);
  keep();
  $("#preview").ariaBusy = true;
  checking = pause(QUIET).then(() => edit === edits && check()).catch(complain);
}

async function formChanged() {
  draft.document = (await form).document;
  changed();
}

/** An answer for an older state of the draft is dropped. */
async function check() {
  const edit = (edits += 1);
  const { file, text, document } = draft;
  const found = await ask(`${HERE}/check`, { file, text, document, tier });
  if (edit !== edits) return undefined;
  Object.assign(draft, { text: found.text, document: undefined });
  if (earlier.at(-1) !== found.text) earlier.push(found.text);
  keep();
  Object.assign($("#fault"), { hidden: !found.fault, textContent: found.fault ?? "" });
  if (found.html) morph($("#preview"), found.html);
  $("#preview").classList.toggle("stale", !found.html);
  $("#preview").ariaBusy = false;
  if (trial && found.html) await playTrial();
  return found;
}

async function checked() {
  let found;
  while (!(found = await check())) await checking;
  return found;
}

/** A text that cannot be read has no form. */
async function view(wanted) {
  const { document } = await checked();
  const shown = document ? wanted : "text";
  if (shown !== wanted) complain(new Refusal("The form needs a text that can be read. Correct the fault first."));
  if (document) (await form).show(document);
  $("#text").value = draft.text;
  [$("#form").hidden, $("#text").hidden] = [shown !== "form", shown !== "text"];
  for (const each of $$("[data-view]")) each.ariaPressed = each.dataset.view === shown;
}

async function showGifts() {
  morph($("#gifts"), (await ask(`${HERE}/gifts?${new URLSearchParams({ file: draft.file })}`)).html);
}

const tell = (reply) => toast(reply.log.map((line) => make("p", {}, line)));

async function edit(opened) {
  draft = { id: crypto.getRandomValues(new Uint32Array(1))[0], saved: null, ...opened };
  history.replaceState(null, "", `#${new URLSearchParams({ draft: draft.id, file: draft.file })}`);
  $("#file").value = draft.file;
  keep();
  await view("form");
  await showGifts();
  [$("#shelf").hidden, $("#editor").hidden] = [true, false];
}

const drafts = () => Object.keys(localStorage).filter((key) => key.startsWith(KEPT)).map((key) => JSON.parse(localStorage[key]));

async function editFile(file) {
  const [text, begun] = [await keptText(file), drafts().find((each) => each.file === file && each.saved !== null)];
  if (begun || text !== null) await edit(begun ?? { file, text, saved: text });
}

function download(file, text) {
  const href = URL.createObjectURL(new Blob([text], { type: "application/toml" }));
  make("a", { href, download: `${file}.toml` }).click();
}

async function save() {
  const { fault } = await checked();
  if (fault) throw new Refusal(`It is not saved. ${fault}`);
  const { file, text, saved } = draft;
  const there = await keptText(file);
  if (there !== null && there !== saved && !confirm(`The campaign has another version of ${file}. Replace it?`)) return;
  const reply = await carryOut("homebrew write", { file, text });
  draft.saved = text;
  history.replaceState(null, "", `#${new URLSearchParams({ draft: draft.id, file: reply.result.file })}`);
  keep();
  tell(reply);
  await showGifts();
  $("#gifts").scrollIntoView({ block: "nearest" });
}

async function playTrial() {
  const asked = trial;
  const { html } = await ask(`${HERE}/try`, { file: draft.file, text: draft.text, ...asked });
  if (asked !== trial) return;
  morph($("#trial"), html);
  $("#bearer").value = $("#bearer [selected]")?.value;
  $("#try-line").hidden = false;
  $("#try").textContent = "Start again";
}

async function tryOut(changes) {
  trial = { ...trial, ...changes };
  await playTrial();
  $("#try").scrollIntoView({ block: "nearest" });
}

function listDrafts() {
  const rows = drafts().map((each) => {
    const drop = () => confirm(`Throw away the draft of ${each.file}?`) && listDrafts(localStorage.removeItem(KEPT + each.id));
    const name = make("p", {}, make("b", {}, each.file));
    const goOn = make("button", { onclick: guarded(() => edit(each)), ariaLabel: `Go on with ${each.file}` }, "Go on");
    return make("li", { className: "line" }, name, goOn, make("button", { className: "quiet danger", onclick: drop }, "Throw away"));
  });
  $("#unsaved ul").replaceChildren(...rows);
  $("#unsaved").hidden = !rows.length;
}

const fileOf = (button) => button.closest("[data-file]").dataset.file;
const begin = async (values) => edit(await ask(`${HERE}/begin`, values));

on("submit", "form", (_, event) => event.preventDefault());
on("submit", "#blank", guarded((each, event) => begin({ name: each.elements.name.value, blank: event.submitter.value })));
on("submit", "#copy", guarded((each) => begin(Object.fromEntries(new FormData(each)))));
on("click", "[data-edits]", guarded(async (button) => {
  await editFile(fileOf(button));
  if (button.dataset.edits === "give") $("#gifts [name=bearer], #gifts button")?.focus();
}));
on("click", "[data-downloads]", guarded(async (button) => download(fileOf(button), await keptText(fileOf(button)))));
on("click", "[data-removes]", guarded(async (button) => {
  if (!confirm(`Remove ${fileOf(button)}? Undo, at the table, brings it back.`)) return;
  await carryOut("homebrew remove", { file: fileOf(button) });
  location.reload();
}));
on("change", "#bring", guarded(async (input) => {
  const [file] = input.files;
  if (!file) return;
  const text = file.size > LARGEST_FILE ? undefined : await file.text();
  input.value = "";
  if (text === undefined) throw new Refusal(`${file.name} is too large to be a file of homebrew. Choose another.`);
  await edit({ file: file.name.replace(/\.\w+$/, ""), text });
}));

on("submit", "#give", guarded(async (each) => {
  const { command, args } = await ask(`${HERE}/give`, Object.fromEntries(new FormData(each)));
  tell(await carryOut(command, args));
}));
on("click", "[data-adds]", guarded(async ({ dataset: { adds } }) => tell(await carryOut("foe", { name: adds, template: adds }))));

on("input", "#text", (area) => changed((draft.text = area.value)));
on("input", "#file", (input) => changed((draft.file = input.value)));
on("click", "[data-view]", guarded((button) => view(button.dataset.view)));
on("click", "[data-tier]", guarded((button) => checked((tier = button.dataset.tier))));
on("click", "#leave", () => location.assign(HERE));
on("click", "#save", guarded(save));
on("click", "#download", guarded(async () => download(draft.file, (await checked()).text)));
on("click", "#step-back", guarded(async () => {
  await checked();
  if (earlier.length < 2) return;
  earlier = earlier.slice(0, -1);
  draft.text = earlier.at(-1);
  await view(inText() ? "text" : "form");
}));

on("click", "#try", guarded(async () => {
  const { fault } = await checked();
  if (fault) throw new Refusal(`It cannot be tried yet. ${fault}`);
  await tryOut({ lines: [], seed: Math.floor(Math.random() * 1e9) });
}));
on("change", "#bearer", guarded((select) => tryOut({ bearer: select.value, lines: [] })));
on("click", "[data-tries]", guarded((button) => tryOut({ lines: [...trial.lines, button.dataset.tries] })));
on("submit", "#try-line", guarded(async (each) => {
  await tryOut({ lines: [...trial.lines, each.elements.line.value] });
  each.reset();
}));

listDrafts();
const opened = new URLSearchParams(location.hash.slice(1));
const reloaded = drafts().find((each) => String(each.id) === opened.get("draft"));
if (reloaded) edit(reloaded).catch(complain);
else if (opened.has("file")) editFile(opened.get("file")).catch(complain);
