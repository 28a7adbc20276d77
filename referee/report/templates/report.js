// The offline report: one game, or a list whose filters and open game are kept in the address.

import { el, refill } from "./dom.js";
import { gameSection } from "./game.js";
import { gameList } from "./list.js";
import { t } from "./words.js";

const views = [...document.querySelectorAll("script.game")].map((node) =>
  JSON.parse(node.textContent),
);
const report = document.getElementById("report");
const addressOf = (state) => `#${new URLSearchParams(state)}`;
let listScroll = 0;

function showGame(view, ...before) {
  refill(report, before, gameSection(view));
  document.title = view.names ? t("Referee: {names}", { names: view.names }) : "Referee";
}

function showList(start) {
  let state = start;
  const onState = (changed) => {
    state = changed;
    history.replaceState(null, "", addressOf(state));
  };
  const onOpen = (position) => {
    listScroll = scrollY;
    go({ ...state, show: position + 1 });
  };
  refill(report, gameList(views, { state, onState, onOpen }));
  document.title = "Referee";
  scrollTo(0, listScroll);
}

function showAddress() {
  const { show, ...state } = Object.fromEntries(new URLSearchParams(location.hash.slice(1)));
  const view = views[Number(show) - 1];
  if (view) {
    showGame(
      view,
      el(
        "nav",
        { class: "bar" },
        el("button", { type: "button", onclick: () => go(state) }, t("All games")),
      ),
    );
    scrollTo(0, 0);
  } else {
    showList(state);
  }
}

function go(state) {
  history.pushState(null, "", addressOf(state));
  showAddress();
}

if (views.length === 1) {
  showGame(views[0]);
} else {
  history.scrollRestoration = "manual";
  window.addEventListener("popstate", showAddress);
  showAddress();
}
