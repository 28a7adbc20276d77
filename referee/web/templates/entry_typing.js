// The box in which moves are typed. Text that leaves it stays kept until it is on the sheet.

import { el } from "../../report/templates/dom.js";

// `onText` hears what is in the box, and `onPlay` that Enter was pressed.
export function createTyping(model, { onText, onPlay }) {
  // A text area, since an input would drop the line ends of a pasted move list.
  const box = el("textarea", {
    name: "move",
    rows: 1,
    spellcheck: "false",
    autocomplete: "off",
    autocapitalize: "none",
    enterkeyhint: "enter",
    "data-focus": "",
    oninput: changed,
    onkeydown: onKey,
  });
  box.value = model.state.typed;
  // The texts that are on their way to the sheet.
  let sent = [];

  const unplayed = () => [...sent.map(({ text }) => text), box.value].filter(Boolean).join("\n");

  function changed() {
    model.setTyped(unplayed());
    onText(box.value);
  }

  function onKey(event) {
    if (event.key !== "Enter" || event.shiftKey || event.isComposing) return;
    event.preventDefault();
    onPlay();
  }

  // Empties the box. Gives the work that passes its text to `write`.
  function take(write) {
    const sending = { text: box.value.trim() };
    if (sending.text) sent.push(sending);
    box.value = "";
    changed();
    return async () => {
      if (!sent.includes(sending)) return;
      try {
        await write(sending.text, () => {
          sent = sent.filter((other) => other !== sending);
          changed();
        });
      } catch (error) {
        // It comes back, with all that was typed after it.
        [box.value, sent] = [unplayed(), []];
        changed();
        throw error;
      }
    };
  }

  // Part of a move is typed to find it among the legal ones, and is spent once that is pressed.
  function clearFilter(move) {
    if (move.toLowerCase().includes(box.value.trim().toLowerCase())) box.value = "";
    changed();
  }

  return { box, take, clearFilter };
}
