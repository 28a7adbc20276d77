// The games of the files that were opened together.

import { el } from "../../report/templates/dom.js";
import { gameList } from "../../report/templates/list.js";
import { plural, t } from "../../report/templates/words.js";
import { link } from "./parts.js";
import { replacedFiles } from "./replacing.js";
import { amend, go, here } from "./router.js";
import { call } from "./server.js";

// The filters and the page on show, to which the game leads back.
function listState() {
  const fields = new URLSearchParams(here().fields);
  fields.delete("runs");
  return `${fields}`;
}

export async function filesScreen({ runs = "", ...state }) {
  const { views, files } = await call("files", { runs: runs.split(",") });
  const cleared = { search: "", status: "", rule: "", game: "", from: "" };
  const node = gameList(views, {
    state,
    onState: (changed) => amend({ ...cleared, ...changed }),
    onOpen: (position) => go("game", { id: views[position].id, runs, list: listState() }),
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
