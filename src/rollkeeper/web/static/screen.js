// The shared screen, which nobody is there to scroll or to wake.

import { $, $$ } from "./dom.js";
import "./live.js";
import { onceMapped } from "./mapped.js";
import { showNewest } from "./news.js";
import { tellTakenBack } from "./notices.js";

/** No screen holds more, so the rest go unmeasured. */
const MOST_ROWS = 60;
const order = $("#order");

/** Two columns are read down each in turn, so the style sheet must know how many rows a column has. */
function overflows() {
  for (const list of $$(".rows", order)) list.style.setProperty("--half", Math.ceil($$(".row:not([hidden])", list).length / 2));
  return order.scrollHeight > order.clientHeight + 1;
}

/** An order too long for small rows starts with whoever acts, and leaves out the dead and then those who act last, but for fallen heroes. */
function fitOrder() {
  const rows = $$(".row", order);
  for (const part of [...rows, ...order.children]) part.hidden = false;
  for (const row of rows) row.style.order = "";
  $("#left-out").textContent = "";
  order.classList.remove("dense");
  order.classList.toggle("dense", overflows());
  if (!overflows()) return;
  const first = $$(".rows:first-of-type > .row", order);
  const acting = Math.max(0, first.findIndex((row) => row.ariaCurrent));
  const coming = [...first.slice(acting), ...first.slice(0, acting), ...rows.slice(first.length)];
  coming.forEach((row, place) => (row.style.order = place));
  const isSpent = (row) => row.matches(".is-dead:not([aria-current])");
  const isUrgent = (row) => row.matches("[aria-current], .ally:not([data-side=bystander], .is-unhurt, .is-hurt, .is-bloodied, .is-dead)");
  const needed = coming.toSorted((one, other) => isUrgent(other) - isUrgent(one) || isSpent(one) - isSpent(other));
  while (needed.length > MOST_ROWS || (needed.length > 1 && overflows())) {
    const row = needed.pop();
    row.hidden = true;
    if (!$(".row:not([hidden])", row.parentNode)) row.parentNode.hidden = row.parentNode.previousElementSibling.hidden = true;
    $("#left-out").textContent = `and ${rows.length - needed.length} more`;
  }
}

/** Browsers allow it on this computer itself and over HTTPS, and end it whenever the page is hidden. */
const stayAwake = () => document.hidden || navigator.wakeLock?.request("screen").catch(() => {});

document.addEventListener("update", fitOrder);
new ResizeObserver(fitOrder).observe($(".creatures"));

document.addEventListener("news", ({ detail: { gone, come } }) => {
  if (come.length) showNewest();
  if (gone.length) tellTakenBack(gone.flatMap((entry) => $$("p", entry)));
});

addEventListener("visibilitychange", stayAwake);
stayAwake();
onceMapped(() => import("./screen_map.js"));
