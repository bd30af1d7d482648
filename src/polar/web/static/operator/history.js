// The trials so far, latest first.

import { button, byId, h, paint, sentence } from "../dom.js";
import { picture } from "../pictures.js";
import { addNote, amend, attachMedia } from "./dialogs.js";
import { modal } from "./modal.js";
import { PURPOSES, quantity } from "./values.js";

const STATES = { open: "Open", skipped: "Skipped", undone: "Undone" };

export function paintHistory(live, { trials, count }, showMore) {
  paint(byId("history"), [trials, count], () => [
    h("h2", "History"),
    h(
      "ol.trials",
      trials.map((trial) => row(live, trial)),
    ),
    count > trials.length &&
      button(`Show earlier trials (${count - trials.length})`, showMore, { id: "more" }),
  ]);
}

function row(live, { number, action, purpose, state, failed, time, notes, media, answers }) {
  const { parameters, study } = live.view;
  const clock = new Date(time).toLocaleTimeString([], { hour: "2-digit", minute: "2-digit" });
  const view = () =>
    modal(`Trial ${number}`, () => h("div.gallery", h("figure", picture(media, `${study} history`))));
  return h(
    "li",
    h(
      "div.when",
      h("h3", `Trial ${number}`),
      h("time.hint", { datetime: time }, clock),
      failed && h("span.badge.bad", "Failed"),
      STATES[state] && h("span.badge", STATES[state]),
      PURPOSES[purpose] && h("span.badge.accent", PURPOSES[purpose]),
    ),
    h(
      "div.row",
      media &&
        button("View", view, { look: "small", id: `view-${number}`, "aria-label": `View trial ${number}` }),
      button("Picture", () => attachMedia(live, number), {
        look: "small",
        id: `picture-${number}`,
        "aria-label": `Picture of trial ${number}`,
      }),
      button("Note", () => addNote(live, number), {
        look: "small",
        id: `note-${number}`,
        "aria-label": `Note on trial ${number}`,
      }),
    ),
    h(
      "div.what",
      h(
        "p.action",
        parameters.map((p) => h("span", `${p.name} `, quantity(p, action[p.name], 7))),
      ),
      answers.map((answer) => said(live, answer)),
      notes.map((note) => h("p.note", note)),
    ),
  );
}

function said(live, answer) {
  const { number, text, state, originals, alternatives } = answer;
  const amendable = state === "in force" || (state === "struck" && alternatives.length > 0);
  return h(
    "p.answer",
    h(state === "in force" ? "span" : "del", sentence(text)),
    state !== "in force" && h("span.hint", state),
    originals.length > 0 && h("span.hint", `was: ${originals.at(-1)}`),
    amendable &&
      button("Amend", () => amend(live, answer), {
        look: "link",
        id: `amend-${number}`,
        "aria-label": `Amend: ${text}`,
      }),
  );
}
