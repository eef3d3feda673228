// A question that takes a while: its progress, and its answer as that sharpens. Play goes on meanwhile.

import { $, make, morph, on } from "./dom.js";
import { isTouching } from "./live.js";
import { isFree, showDialog, shown, toast } from "./notices.js";

const BEFORE_A_NOTICE = 600;
const dialog = $("#dialog");
let stopTheShown;

/** `send` takes a signal and a function for the stages. The question was asked `from` a dialog, which then had its `page`. */
export async function watched(send, from, page) {
  const work = new AbortController();
  const meter = make("progress", { ariaLabel: "Progress" });
  const notice = [make("p", {}, "Working it out. Play can go on."), meter, make("button", { onclick: () => work.abort() }, "Stop")];
  const tell = () => toast(notice, { seconds: 3600 });
  const due = setTimeout(tell, BEFORE_A_NOTICE);
  let own;
  const isOnShow = () => own === shown && dialog.open;

  function onStage({ share, reports }) {
    if (own && !isOnShow()) return work.abort();
    if (own) {
      if (reports && !isTouching()) morph($("#dialog-body"), reports);
    } else if (reports && (isFree() || (from?.open && page === shown))) {
      clearTimeout(due);
      showDialog(reports);
      [own, stopTheShown] = [shown, () => work.abort()];
    } else if (meter.wasTold && !$("#toast > div")?.offsetParent) {
      // Another notice has taken its place and gone, or its dialog has closed, and it has the only way to stop.
      tell();
    }
    meter.wasTold ||= meter.isConnected;
    const bar = own ? $(".working progress", dialog) : meter;
    if (bar) bar.value = share;
  }

  try {
    const reply = await send(work.signal, onStage);
    if (isOnShow()) morph($("#dialog-body"), reply.reports);
    return { ...reply, isOnShow: Boolean(own) };
  } catch (error) {
    if (own && work.signal.aborted) return { isOnShow: true };
    throw error;
  } finally {
    clearTimeout(due);
    if (meter.isConnected) toast([]);
    if (isOnShow() && $(".working", dialog)) {
      $(".working", dialog).replaceChildren();
      $(".verdicts", dialog).prepend(make("p", {}, "Stopped early, so the figures are rough."));
    }
  }
}

on("click", "[data-stops]", () => {
  $("#dialog-body").focus();
  stopTheShown();
});

function checkName(input) {
  const plain = (text) => text.trim().toLowerCase().replace(/[\s_-]+/g, " ");
  const isTaken = JSON.parse(input.dataset.taken).map(plain).includes(plain(input.value));
  input.setCustomValidity(isTaken ? "An encounter has that name already. Give another." : "");
}

on("input", "[data-taken]", checkName);

// The name that was suggested follows the number. One that the GM has typed stays.
on("click", "tr:has(.how-many)", (row) => {
  if ($("[data-stops]")) return;
  const [choice, name] = [$("input", row), $(".saving [data-taken]")];
  choice.checked = true;
  $(".saving [data-param=count]").value = $(".saving [data-count]").textContent = choice.value;
  if (name.value === name.defaultValue) name.defaultValue = name.value = name.value.replace(/x\d+( \(\d+\))?$/, `x${choice.value}`);
  checkName(name);
});
