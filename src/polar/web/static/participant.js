// The participant's page: one prompt at a time, each stored as soon as it is answered.

import { Live } from "./api.js";
import { choices } from "./choices.js";
import { button, byId, h, paint } from "./dom.js";
import { gallery } from "./pictures.js";

let answeredTrial = null;

const live = new Live("participant/state", (view) =>
  paint(byId("question"), { ...view, version: 0 }, () =>
    view.stage === "answer" ? asking(view) : waiting(view),
  ),
);

function waiting({ stage, trial }) {
  const running = stage === "running";
  const thanks = trial && answeredTrial === trial - 1;
  return h(
    `div.waiting.${running ? "running" : ""}`,
    h("div.beacon"),
    h("h1", running ? `Trial ${trial} is running` : thanks ? "Thank you" : "Please wait"),
    h(
      "p",
      running ? "Notice how it feels. You will be asked afterwards." : "The next question will appear here.",
    ),
  );
}

function asking(view) {
  const tell = (answers, keepOpen) => {
    answeredTrial = view.trial;
    live.act("participant/answer", { question: view.question, answers, keep_open: keepOpen });
  };
  const choose = (answer) => tell([answer], !view.last || view.prompts.length > 1);
  const close = () => tell([], false);
  const [prompt = { text: "Remember how this one felt.", trials: [view.trial], names: [""] }] = view.prompts;
  return [
    h("p.eyebrow", prompt.kind !== "ranking" && view.trial && `Trial ${view.trial}`),
    h("h1", prompt.text),
    gallery(prompt, view.media, view.study, { prefix: "participant/", choose }),
    !prompt.kind
      ? h("div.choices", button("Continue", close, { look: "primary", key: "1" }))
      : prompt.kind === "suggestion"
        ? suggestions(prompt, choose, close)
        : choices(prompt, choose, true),
  ];
}

function suggestions(prompt, choose, close) {
  const spoken = ({ direction, parameter }) => `${direction} ${parameter.replaceAll("_", " ")}`;
  return h(
    "div.choices.suggestion",
    button("No change", close, { look: "primary", key: "1" }),
    prompt.options.map(({ answer }) => button(spoken(answer), () => choose(answer))),
  );
}
