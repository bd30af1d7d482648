// How values are written and drawn.

import { h } from "../dom.js";

export const PURPOSES = {
  start: "Known-good start",
  restart: "Best so far, after a break",
  own: "Your own action",
  bridge: "Bridging step",
  validate: "Validation",
  recorded: "Recorded",
};

export const text = (value, digits = 12) =>
  String(typeof value === "number" ? Number(value.toPrecision(digits)) : value);

/** At least `digits` digits, and enough to tell a thousandth of the parameter's range. */
export function rounded({ low, high }, value, digits = 12) {
  const needed = 3 + Math.ceil(Math.log10(Math.abs(value) / (high - low)));
  return text(value, needed > digits ? Math.min(needed, 17) : digits);
}

/** A row's heading, which breaks after underscores. */
export const heading = ({ name }) =>
  h(
    "th",
    { scope: "row" },
    name.match(/[^_]+_*|_+/g).map((part) => [part, h("wbr")]),
  );

export const quantity = (parameter, value, digits) => [
  h("b", rounded(parameter, value, digits)),
  parameter.unit && h("span.unit", ` ${parameter.unit}`),
];

export const percent = (share) => `${Math.round(share * 100)}%`;

export function change(parameter, value, before) {
  if (before === undefined || value === before) return h("span.same", before === undefined ? "" : "same");
  if (parameter.options) return h("span.changed", `was ${text(before)}`);
  return h(
    "span.changed",
    { title: `was ${text(before)}` },
    `${value > before ? "▲ +" : "▼ −"}${text(Math.abs(value - before), 6)}`,
  );
}

/** The parameter's range, with a dot at `value`, a band between two others, and a ring at `ring`. */
export function track(parameter, value, band, ring) {
  if (parameter.options) return null;
  const scaled = parameter.log ? Math.log : Number;
  const [low, high] = [parameter.low, parameter.high].map(scaled);
  const at = (number) => 100 * Math.min(1, Math.max(0, (scaled(number) - low) / (high - low)));
  const [from, to] = (band ?? []).map(at).sort((a, b) => a - b);
  return h(
    "div.track",
    { "aria-hidden": "true", title: `${text(parameter.low)} to ${text(parameter.high)}` },
    band && h("i.band", { style: { left: `${from}%`, width: `${to - from}%` } }),
    ring !== undefined && h("i.ring", { style: { left: `${at(ring)}%` } }),
    h("i.dot", { style: { left: `${at(value)}%` } }),
  );
}
