// Keeps what a user does at the Board tab in order, however fast they are and however slow the
// server.

import { runWithProgress } from "./router.js";

const LONGEST_PRESS_MILLISECONDS = 1000;
// The page has one queue, so that a screen that is opened again waits for the edits of the last
// one.
let turns = Promise.resolve();
let pressing = Promise.resolve();

export const waitForQueue = () => turns;

// Returns a function that queues work. `node` is marked busy until all its work is done.
export function createQueue(node, onFailure) {
  let waiting = 0;
  return (work) => {
    waiting += 1;
    node.ariaBusy = "true";
    turns = turns
      .then(() => runWithProgress(work, undefined, onFailure))
      .then(() => {
        waiting -= 1;
        node.ariaBusy = `${waiting > 0}`;
      });
  };
}

// Notes each press within `node`, so that drawing can wait for it to end. A click is lost if its
// target is drawn again between the press and the release.
export function watchPresses(node) {
  node.addEventListener("pointerdown", () => {
    pressing = new Promise((resolve) => {
      const afterTheClick = () => setTimeout(resolve);
      document.addEventListener("click", afterTheClick, { once: true, capture: true });
      document.addEventListener("pointercancel", resolve, { once: true });
      setTimeout(resolve, LONGEST_PRESS_MILLISECONDS);
    });
  });
}

export const pressIsOver = () => pressing;

// Drops the second half of a double click, which would act on whatever the first has brought under
// the pointer. A quick click on another square still counts, and so does one on a control that is
// marked data-repeats.
export function ignoreDoubleClicks(node) {
  let lastSquare;
  node.addEventListener(
    "click",
    (event) => {
      const square = event.target.closest("[data-key]")?.dataset.key;
      const counts =
        event.detail < 2 ||
        (square !== undefined && square !== lastSquare) ||
        event.target.closest("[data-repeats]");
      if (!counts) event.stopPropagation();
      lastSquare = square;
    },
    { capture: true },
  );
}
