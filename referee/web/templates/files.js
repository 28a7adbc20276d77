// The games of the files that were opened together.

import { el } from "../../report/templates/dom.js";
import { gameList } from "../../report/templates/list.js";
import { plural, t } from "../../report/templates/words.js";
import { link } from "./parts.js";
import { replacedFiles } from "./replacing.js";
import { amendAddress, goToScreen, currentAddress } from "./router.js";
import { callServer } from "./server.js";

// Returns the list's filters and page as a query, so that a game can lead back to them.
function listState() {
  const fields = new URLSearchParams(currentAddress().fields);
  fields.delete("runs");
  return `${fields}`;
}

export async function filesScreen({ runs = "", ...state }) {
  const { views, files } = await callServer("files", { runs: runs.split(",") });
  const cleared = { search: "", status: "", rule: "", game: "", from: "" };
  const node = gameList(views, {
    state,
    onState: (changed) => amendAddress({ ...cleared, ...changed }),
    onOpen: (position) => goToScreen("game", { id: views[position].id, runs, list: listState() }),
  });
  const [a, b] = views.map(({ id }) => id);
  node
    .querySelector("h1")
    .after(
      replacedFiles(files, "files", { runs }),
      el(
        "div",
        { class: "bar" },
        link(t("Tournament table"), "tournament", { runs }, { class: "button" }),
        views.length === 2 &&
          link(t("Compare as two sheets of one game"), "compare", { a, b }, { class: "button" }),
      ),
    );
  return { title: plural("{count} game", "{count} games", views.length), node };
}
