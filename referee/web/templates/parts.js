// The controls that the screens share.

import { el } from "../../report/templates/dom.js";
import { t } from "../../report/templates/words.js";
import { addressOf } from "./router.js";
import { offer } from "./server.js";

export const button = (label, onclick, attributes = {}) =>
  el("button", { type: "button", onclick, ...attributes }, label);

export const link = (label, name, fields, attributes = {}) =>
  el("a", { href: addressOf(name, fields), ...attributes }, label);

export const submit = (label, attributes = {}) =>
  el("button", { class: "primary", ...attributes }, label);

export const field = (label, control) =>
  el("label", { class: "field" }, el("span", {}, label), control);

export const input = (name, value, attributes = {}) =>
  el("input", {
    name,
    value: value ?? "",
    autocomplete: "off",
    spellcheck: "false",
    ...attributes,
  });

// Returns a drop-down list. `options` are pairs of a value and its label.
export const select = (name, options, chosen, attributes = {}) =>
  el(
    "select",
    { name, ...attributes },
    options.map(([value, label]) =>
      el("option", { value, selected: value === chosen ? "" : null }, label),
    ),
  );

export const valuesOf = (node) => Object.fromEntries(new FormData(node));

export function form(attributes, onSubmit, ...children) {
  const node = el("form", attributes, children);
  node.addEventListener("submit", (event) => {
    event.preventDefault();
    onSubmit(valuesOf(node));
  });
  return node;
}

export const heading = (title, lead) =>
  el("header", { class: "lead" }, el("h1", {}, title), lead && el("p", { class: "faint" }, lead));

export const gameChoices = () => offer.games.map(({ id, name }) => [id, name]);

// Returns a field for each option of the game. An option's first value is its default.
export function optionFields(game, chosen = {}) {
  const options = offer.games.find(({ id }) => id === game)?.options ?? [];
  return options.map(({ key, name, values, statement }) => {
    const choices = [["", t("default: {value}", { value: values[0][1] })], ...values];
    return field(name, select(`option.${key}`, choices, chosen[key], { title: statement }));
  });
}

// Returns the filled-in fields that are named PREFIX.KEY, by their keys.
export const fieldsUnder = (prefix, values) =>
  Object.fromEntries(
    Object.entries(values)
      .filter(([name, value]) => name.startsWith(`${prefix}.`) && value.trim() !== "")
      .map(([name, value]) => [name.slice(prefix.length + 1), value.trim()]),
  );

// Returns a table. `columns` are [class, heading, cell of a row]. On a phone each cell shows its
// heading.
export const table = (columns, rows, attributes = {}) =>
  el(
    "table",
    { class: "listing", ...attributes },
    el(
      "thead",
      {},
      el(
        "tr",
        {},
        columns.map(([name, title]) => el("th", { class: name, scope: "col" }, title)),
      ),
    ),
    el(
      "tbody",
      {},
      rows.map((row) =>
        el(
          "tr",
          {},
          columns.map(([name, title, cell]) =>
            el("td", { class: name, "data-title": title }, cell(row) || null),
          ),
        ),
      ),
    ),
  );

export const localTime = (moment) =>
  new Date(moment).toLocaleString(document.documentElement.lang, {
    dateStyle: "medium",
    timeStyle: "short",
  });
