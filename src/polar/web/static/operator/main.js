// The operator's page. The question is painted first; history, status and plots follow when they can.

import { get, Live } from "../api.js";
import { button, byId, h, paint } from "../dom.js";
import { paintBest, paintValidation } from "./best.js";
import { createForm } from "./create.js";
import { downloads, participantLink } from "./sharing.js";
import { paintHistory } from "./history.js";
import { latest } from "./latest.js";
import { refreshPlot } from "./plots.js";
import { paintTrial } from "./trial.js";

const shown = {}; // what the slower parts were last loaded for
let rows = 5;
let delayed;

const live = new Live("state", (view) => {
  if (shown.study && view.study !== shown.study) return location.reload();
  shown.study = view.study;
  byId("create").hidden = Boolean(view.study);
  byId("study").hidden = !view.study;
  if (!view.study) return paint(byId("create"), [], () => createForm(live));
  document.title = `${view.name} · POLAR`;
  byId("name").textContent = view.name;
  paint(byId("robot"), view.robot, () => badges(view.robot));
  paint(byId("links"), [], () => [
    button("Participant link", participantLink),
    button("Download", () => downloads(live.view.name)),
  ]);
  // A quick simulator would make the card flicker between two questions.
  clearTimeout(delayed);
  if (view.robot.auto && view.question?.stage === "sent") delayed = setTimeout(() => paintTrial(live), 400);
  else paintTrial(live);
  if (view.revision !== shown.revision) refreshHistory();
});

function badges({ auto, files, hook, client }) {
  return [
    auto && h("span.badge.warn", "Sends automatically"),
    client && h("span.badge.good", "Robot connected"),
    hook && h("span.badge", "Hook"),
    files.map((file) => h("span.badge", file)),
  ];
}

const refreshHistory = latest(async () => {
  const history = await get(`history?last=${rows}`);
  shown.revision = history.revision;
  paintHistory(live, history, () => {
    rows *= 4;
    refreshHistory();
  });
  paintValidation(live, history.validations);
  if (history.evidence !== shown.evidence) refreshStatus();
  shown.evidence = history.evidence;
});

const refreshStatus = latest(async () => {
  try {
    const status = await get("status");
    paintBest(live, status);
    refreshPlot(status.answers > 0);
  } catch (error) {
    shown.evidence = shown.revision = null; // try again with the next news from the server
    if (error.status) paintBest(live, null, error.message);
  }
});

paintBest(live, null, "Working it out…");
