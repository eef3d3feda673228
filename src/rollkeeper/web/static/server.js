// Requests to the server.

import { $, morph } from "./dom.js";

export const door = `/${document.body.dataset.door}`;
export const room = $("[data-room]")?.dataset.room;

const RETRIES = [300, 700, 1500, 2500, 4000];
const PATIENCE = 10_000;

/** If it is `forcible`, the GM may overrule it. */
export class Refusal extends Error {
  constructor(message, forcible = false) {
    super(message);
    this.forcible = forcible;
  }
}

export const pause = (milliseconds) => new Promise((resolve) => setTimeout(resolve, milliseconds));

/** The JSON of a stream's events, in the bunches in which they arrive. */
export async function* eventsOf(response) {
  const reader = response.body.pipeThrough(new TextDecoderStream()).getReader();
  for (let text = "", part; !(part = await reader.read()).done; ) {
    const events = (text + part.value).split("\n\n");
    text = events.pop();
    yield events.map((event) => JSON.parse(event.slice(event.indexOf("{"))));
  }
}

/** An answer that comes in stages ends with a reply or a refusal. */
async function lastStage(response, onStage) {
  for await (const stages of eventsOf(response)) {
    for (const stage of stages) {
      if (stage.ok) return stage;
      if (stage.error) throw new Refusal(stage.error, stage.forcible);
      onStage(stage);
    }
  }
  throw new Refusal("The answer broke off. Ask again.");
}

/** Gives JSON or text, as the server sends it. With a body it is a POST. */
export async function ask(path, body, signal, onStage) {
  const sent = body === undefined ? {} : { method: "POST", body: body instanceof Blob ? body : JSON.stringify(body) };
  const response = await fetch(path, { ...sent, signal });
  if (response.headers.get("content-type")?.includes("event-stream")) return lastStage(response, onStage);
  const answer = await (response.headers.get("content-type")?.includes("json") ? response.json() : response.text());
  if (!response.ok) throw new Refusal(answer.error ?? answer, answer.forcible);
  return answer;
}

/** Sends a command until it is answered. Its id makes the server carry it out once, however often it arrives. */
export async function sendUntilAnswered(path, body, signal, onStage) {
  // crypto.randomUUID is missing over plain HTTP.
  const id = crypto.getRandomValues(new Uint32Array(4)).join("-");
  for (const wait of RETRIES) {
    try {
      return await ask(path, { ...body, id, room }, signal ?? AbortSignal.timeout(PATIENCE), onStage);
    } catch (error) {
      if (error instanceof Refusal || signal?.aborted) throw error;
      await pause(wait);
    }
  }
  throw new Refusal("The table did not answer. Once it is back, look at the log before you do that again.");
}

/** An asker of which only the newest question counts. An older one is stopped, and gives undefined. */
export function newestOnly(delay = 0) {
  let current;
  return async (path, body) => {
    current?.abort();
    const { signal } = (current = new AbortController());
    if (path && delay) await pause(delay);
    return path ? ask(path, body, signal).catch(() => undefined) : "";
  };
}

/** Keeps an element showing the newest answer, and dims it while that is being worked out. No path empties it. */
export function showing(element, delay) {
  const newest = newestOnly(delay);
  return async (path, body) => {
    element.ariaBusy = true;
    const html = await newest(path, body);
    if (html === undefined) return;
    morph(element, html.trim());
    element.ariaBusy = false;
  };
}
