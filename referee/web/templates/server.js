// Calls the server. A failure is an Error whose message can be shown.

import { t } from "../../report/templates/words.js";

const EXPLAINED = new Map([
  [
    404,
    t("Nothing is kept at this address. It may have been deleted from the log, or never logged."),
  ],
  [500, t("Referee has failed on this request. Its terminal shows why: please report it.")],
]);

// The server was not reached, so the same request may work when it is tried again.
export class NoAnswer extends Error {
  constructor() {
    super(t("Referee does not answer. Start it again, and then try once more."));
  }
}

// What the page shows has changed since it was drawn, so the server did nothing.
export class StalePage extends Error {}

const failToAnswer = () => Promise.reject(new NoAnswer());

// Returns the message in a failed response. One that is not JSON was cut off or comes from a proxy,
// and counts as no answer.
async function problemIn(response) {
  if (EXPLAINED.has(response.status)) return EXPLAINED.get(response.status);
  const { detail } = await response.json().catch(failToAnswer);
  if (typeof detail === "string") return detail;
  return detail.map(({ loc, msg }) => `${loc.at(-1)}: ${msg}`).join("; ");
}

async function post(job, query, type, body) {
  const lang = document.documentElement.lang;
  const path = `/page/${job}?${new URLSearchParams({ ...query, lang })}`;
  const request = { method: "POST", headers: { "Content-Type": type }, body };
  const response = await fetch(path, request).catch(failToAnswer);
  if (response.status === 409) throw new StalePage(await problemIn(response));
  if (!response.ok) throw new Error(await problemIn(response));
  return response.json().catch(failToAnswer);
}

export const callServer = (job, fields = {}) =>
  post(job, {}, "application/json", JSON.stringify(fields));

// Sends a file as its bytes, so that the server finds its encoding and unpacks it.
export const upload = (bytes, query) => post("open", query, "application/octet-stream", bytes);

// The server embeds what it offers: the games, the languages and the largest upload.
export const offer = JSON.parse(document.getElementById("offer").textContent);
