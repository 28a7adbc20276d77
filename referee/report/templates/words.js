// Every word for people goes through `t` or `plural`, as a literal English template.
//
// A page may hold <script type="application/json" id="catalogue">, with {language, messages}.
// `messages` maps a template to its translation. A plural is under its first template, as an
// object with a text for each of the language's CLDR forms: one, few, many, other.

import { el } from "./dom.js";

const catalogue = JSON.parse(document.getElementById("catalogue")?.textContent ?? "{}");
const language = catalogue.language ?? "en";
const messages = new Map(Object.entries(catalogue.messages ?? {}));

const fillTemplate = (template, values) =>
  template.replace(/\{(\w+)\}/g, (place, name) =>
    Object.hasOwn(values, name) ? values[name] : place,
  );

export const t = (template, values = {}) =>
  fillTemplate(messages.get(template) ?? template, values);

export function plural(one, many, count, values = {}) {
  const forms = messages.get(one);
  const translated = forms?.[new Intl.PluralRules(language).select(count)] ?? forms?.other;
  return fillTemplate(translated ?? (count === 1 ? one : many), {
    count: count.toLocaleString(language),
    ...values,
  });
}

const STATUS_NAMES = new Map([
  ["legal", t("legal")],
  ["illegal", t("illegal")],
  ["unreadable", t("unreadable")],
  ["undecided", t("undecided")],
  ["violation", t("violation")],
  ["error", t("error")],
  ["warning", t("warning")],
  ["note", t("note")],
  ["upheld", t("upheld")],
  ["refused", t("refused")],
  ["overruled", t("overruled")],
]);

export const statusName = (status) => STATUS_NAMES.get(status) ?? status;

const RULE_NAMES = new Map(
  Object.entries(JSON.parse(document.getElementById("rule-names").textContent)),
);

export const ruleName = (rule) => RULE_NAMES.get(rule) ?? rule.replaceAll("-", " ");

export const statusWord = (status) => el("span", { class: `tag ${status}` }, statusName(status));
