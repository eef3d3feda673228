// A sheet's abilities: finding one, going to a group, and whose sheet is on show.

import { $, $$, on } from "./dom.js";

const SETTLING = 350;
const ROWS = ".listed li, .orders li, .pools li, .tile";
let shownName;
let places = new Map();

const plain = (text) => text.toLowerCase().replace(/['’]/g, "");

/** A row is found by its name, by that of its group, or by those of the entries that give it. */
function sift(list) {
  const words = plain($("[data-sieve]", list)?.value ?? "").split(" ").filter(Boolean);
  for (const section of $$("section", list)) {
    const rows = $$(ROWS, section);
    for (const row of rows) {
      const text = plain(`${$(":scope > .label, b", row).textContent} ${row.dataset.through ?? ""} ${$("h3", section).firstChild.textContent}`);
      row.hidden = !words.every((word) => text.includes(word));
    }
    section.hidden = rows.every((row) => row.hidden);
  }
  $(".empty", list).hidden = !words.length || Boolean($("section:not([hidden])", list));
  list.style.minHeight = words.length ? "100dvh" : "";
}

function showSheet() {
  const sheets = $$("[data-sheet]");
  const shown = sheets.find((sheet) => sheet.dataset.sheet === shownName) ?? sheets[0];
  for (const sheet of sheets) sheet.hidden = sheet !== shown;
  for (const button of $$("[data-shows]")) button.ariaPressed = button.dataset.shows === shown.dataset.sheet;
}

/** A finger may be on its way to where a row was. One that the table has just moved or put there takes no tap. */
function settle() {
  const before = places;
  places = new Map($$(`#sheet :is(${ROWS})`).filter((row) => row.offsetParent).map((row) => [row, `${row.offsetLeft} ${row.offsetTop}`]));
  for (const [row, place] of places) {
    if (!before.size || before.get(row) === place) continue;
    row.classList.add("is-settling");
    setTimeout(() => row.classList.remove("is-settling"), SETTLING);
  }
}

/** The server's HTML knows nothing of what this page has hidden. */
function restore() {
  showSheet();
  $$(".abilities").forEach(sift);
}

function rearrange() {
  restore();
  places = new Map();
  settle();
}

document.addEventListener("update", () => {
  restore();
  settle();
});
document.addEventListener("sheet", restore);

on("input", "[data-sieve]", (input) => {
  rearrange();
  const list = input.closest(".abilities");
  const { top, bottom } = list.closest(".scroller").getBoundingClientRect();
  const found = $$(ROWS, list).findLast((row) => !row.hidden) ?? $(".empty", list);
  if (list.getBoundingClientRect().top < top || (input.value && found.getBoundingClientRect().bottom > bottom)) list.scrollIntoView();
});

on("click", "[data-goes]", (button) => {
  const list = button.closest(".abilities");
  $("[data-sieve]", list).value = "";
  rearrange();
  $$("section", list).find((section) => section.dataset.section === button.dataset.goes).scrollIntoView();
});

on("click", "[data-shows]", (button) => {
  shownName = button.dataset.shows;
  rearrange();
  document.dispatchEvent(new CustomEvent("targets"));
});

document.addEventListener("dialog", () => $("#advice") && import("./advice.js").then(({ begin }) => begin()));

rearrange();
