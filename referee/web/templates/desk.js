// The arbiter's desk: its tabs, and the screen behind each address.

import { el } from "../../report/templates/dom.js";
import { t } from "../../report/templates/words.js";
import { entryScreen } from "./entry.js";
import { filesScreen } from "./files.js";
import { logScreen } from "./log.js";
import { openFiles, openingScreen, takeDrops } from "./opening.js";
import { link, select } from "./parts.js";
import { repairsScreen } from "./repairs.js";
import { screenOnShow, startRouter } from "./router.js";
import { rulingScreen } from "./ruling.js";
import { offer } from "./server.js";
import { sheetsScreen } from "./sheets.js";
import { tournamentScreen } from "./tournament.js";

const YEAR_SECONDS = 365 * 24 * 3600;

function switchLanguage(event) {
  const language = event.target.value;
  document.cookie = `${offer.cookie}=${language}; max-age=${YEAR_SECONDS}; samesite=strict`;
  location.reload();
}

document.body.append(
  el(
    "header",
    { class: "top screen" },
    el("b", {}, "Referee"),
    el(
      "nav",
      { class: "tabs" },
      link(t("Transcript"), ""),
      link(t("Board"), "board"),
      link(t("Two sheets"), "compare"),
      link(t("Tournament"), "tournament"),
      link(t("Log"), "log"),
    ),
    el("a", { class: "faint api", href: "/openapi.json" }, "API"),
    select("lang", Object.entries(offer.languages), document.documentElement.lang, {
      "aria-label": t("Language"),
      onchange: switchLanguage,
    }),
  ),
);

const openAsTheyAre = (files) => openFiles(files, {});
takeDrops(document, (files) => (screenOnShow().onFiles ?? openAsTheyAre)(files));
startRouter({
  "": openingScreen,
  board: entryScreen,
  compare: sheetsScreen,
  files: filesScreen,
  game: (fields) => rulingScreen("game", fields),
  log: logScreen,
  repairs: repairsScreen,
  ruling: (fields) => rulingScreen("ruling", fields),
  tournament: tournamentScreen,
});
