// The box in which moves are typed. Text that leaves it is kept in storage until it is on the
// sheet.

import { el } from "../../report/templates/dom.js";

// Returns the box. `onText` is called with its text on each change, and `onPlay` on Enter.
export function createTyping(model, { onText, onPlay }) {
  // The box is a text area, since an input would drop the line ends of a pasted move list.
  const box = el("textarea", {
    name: "move",
    rows: 1,
    spellcheck: "false",
    autocomplete: "off",
    autocapitalize: "none",
    enterkeyhint: "enter",
    "data-focus": "",
    oninput: saveTyped,
    onkeydown: onKey,
  });
  box.value = model.state.typed;
  // These texts are on their way to the sheet.
  let sent = [];

  const unplayed = () => [...sent.map(({ text }) => text), box.value].filter(Boolean).join("\n");

  function saveTyped() {
    model.setTyped(unplayed());
    onText(box.value);
  }

  function onKey(event) {
    if (event.key !== "Enter" || event.shiftKey || event.isComposing) return;
    event.preventDefault();
    onPlay();
  }

  // Empties the box, and returns a function that passes its text to `write`.
  function take(write) {
    const sending = { text: box.value.trim() };
    if (sending.text) sent.push(sending);
    box.value = "";
    saveTyped();
    return async () => {
      if (!sent.includes(sending)) return;
      try {
        await write(sending.text, () => {
          sent = sent.filter((other) => other !== sending);
          saveTyped();
        });
      } catch (error) {
        // The text returns to the box, with all that was typed after it.
        [box.value, sent] = [unplayed(), []];
        saveTyped();
        throw error;
      }
    };
  }

  // Empties the box if its text was only typed to find this move among the legal ones.
  function clearFilter(move) {
    if (move.toLowerCase().includes(box.value.trim().toLowerCase())) box.value = "";
    saveTyped();
  }

  return { box, take, clearFilter };
}
