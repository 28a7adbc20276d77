// Each screen is drawn afresh from its address, #/NAME?FIELDS, so nothing carries over to the next.

import { el, refill } from "../../report/templates/dom.js";
import { t } from "../../report/templates/words.js";

const PAUSE_MILLISECONDS = 100;
const MOST_KEPT_CHARACTERS = 500_000;
const main = el("main", { tabindex: -1 });
const notices = el("div", { class: "notices screen", role: "alert" });
const progress = el("p", { class: "progress screen", role: "status" });
let screens = new Map();
let visits = 0;
let jobs = 0;
let pending = null;
let onShow = {};

export function addressOf(name, fields = {}) {
  const given = Object.entries(fields).filter(
    ([, value]) => ![undefined, null, ""].includes(value),
  );
  return given.length > 0 ? `#/${name}?${new URLSearchParams(given)}` : `#/${name}`;
}

// Returns the name and the fields of the screen in the address.
export function currentAddress() {
  const [, name, query] = /^#?\/?([^?]*)\??(.*)$/.exec(location.hash);
  return { name, fields: Object.fromEntries(new URLSearchParams(query)) };
}

// Shows these messages at the top of the page, in place of any earlier ones.
export const showNotices = (...messages) =>
  refill(
    notices,
    messages.map((message) => el("p", {}, message)),
  );

// Keeps something with this entry of the history, for Back and reload.
export const remember = (kept) => history.replaceState({ ...history.state, ...kept }, "");

// Changes the address of the screen on show, without drawing it again.
export const amendAddress = (fields) =>
  history.replaceState(
    history.state,
    "",
    addressOf(currentAddress().name, { ...currentAddress().fields, ...fields }),
  );

// Puts off a change of the history until a pause, or until the user leaves, because browsers refuse
// too many in a row.
function deferChange(change) {
  clearTimeout(pending?.timer);
  pending = { change, visit: visits, timer: setTimeout(flush, PAUSE_MILLISECONDS) };
}

function flush() {
  if (pending?.visit === visits) pending.change();
  pending = null;
}

export const amendAddressSoon = (fields) => deferChange(() => amendAddress(fields));

// Returns the store for what is entered in a tab's form. That is kept with this entry of the
// history, for Back and reload. Until it is sent, it is also kept for the next visit to the tab.
export function formMemory(tab) {
  const key = `referee-form-${tab}`;

  function keepAsSent(form) {
    deferChange(() => remember({ form }));
    sessionStorage.removeItem(key);
  }

  function keep(form) {
    keepAsSent(form);
    const text = JSON.stringify(form);
    // The storage is small, and the Board tab's sheet must always fit in it.
    if (text.length <= MOST_KEPT_CHARACTERS) sessionStorage.setItem(key, text);
  }

  const unsent = JSON.parse(sessionStorage.getItem(key));
  return { ofThisEntry: history.state?.form, unsent, keep, keepAsSent };
}

// Replaces all the address's fields, if this is still the history entry that remembers `page`.
export function replaceAddressSoon(page, fields) {
  if (history.state?.page === page)
    deferChange(() =>
      history.replaceState(history.state, "", addressOf(currentAddress().name, fields)),
    );
}

export const isReloaded = () =>
  visits === 1 && performance.getEntriesByType("navigation")[0]?.type === "reload";

function leave() {
  flush();
  remember({ scroll: scrollY });
}

// Goes to a screen, and shows these messages above it.
export function goToScreen(name, fields = {}, messages = []) {
  const address = addressOf(name, fields);
  leave();
  if (address === location.hash) history.replaceState({ messages }, "");
  else history.pushState({ messages }, "", address);
  return draw();
}

// Runs `work` with a sign of progress, and passes its result to `done` or its error to `failed`. If
// the user has left the screen, `done` is skipped, but a failure is still shown.
export async function runWithProgress(work, done = () => {}, failed = showNotices) {
  const visit = visits;
  jobs += 1;
  progress.textContent = t("Working…");
  try {
    const answer = await work();
    if (visit === visits) await done(answer);
  } catch (error) {
    (visit === visits ? failed : showNotices)(error.message);
    notices.scrollIntoView({ block: "nearest" });
  } finally {
    jobs -= 1;
    if (jobs === 0) progress.textContent = "";
  }
}

function draw() {
  const { name, fields } = currentAddress();
  const { messages = [], scroll = 0 } = history.state ?? {};
  visits += 1;
  onShow = {};
  showNotices(...messages);
  refill(main);
  document.title = "Referee";
  for (const link of document.querySelectorAll("nav.tabs a"))
    link.ariaCurrent = link.hash === addressOf(name) ? "page" : null;
  const unknown = () => Promise.reject(new Error(t("There is no such page.")));
  return runWithProgress(
    () => (screens.get(name) ?? unknown)(fields),
    (screen) => {
      const { title, node } = screen;
      onShow = screen;
      document.title = title ? t("Referee: {names}", { names: title }) : "Referee";
      refill(main, node);
      (main.querySelector("[data-focus]") ?? main).focus({ preventScroll: true });
      scrollTo(0, scroll);
    },
  );
}

export const screenOnShow = () => onShow;

// Draws the screen in the address, now and whenever the address changes. A screen is a function
// from the address's fields to {title, node}. With `onFiles`, it takes dropped files itself.
export function startRouter(named) {
  screens = new Map(Object.entries(named));
  history.scrollRestoration = "manual";
  window.addEventListener("popstate", draw);
  document.addEventListener("click", (event) => event.target.closest("a") && leave());
  // Chromium forgets all that an entry remembers if it is changed during a reload.
  window.addEventListener("beforeunload", () => {
    pending = null;
  });
  document.body.append(progress, notices, main);
  draw();
}
