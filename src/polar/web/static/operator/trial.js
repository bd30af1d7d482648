// The card of the open question: its action, the way to the robot, and the prompts.

import { choices } from "../choices.js";
import { button, byId, h, paint, sentence } from "../dom.js";
import { gallery } from "../pictures.js";
import { actionTable } from "./action.js";
import { addNote, otherValuesRan, ownAction, sendAgain } from "./dialogs.js";
import { sending, trouble } from "./sending.js";
import { PURPOSES } from "./values.js";

const STAGES = { ready: "Ready", sent: "Running", answer: "Answer" };

export function paintTrial(live) {
  const { question, problem, parameters, robot } = live.view;
  paint(byId("trial"), [question, problem, parameters, { ...robot, client: null }], () =>
    question
      ? card(live, commands(live, question), live.view)
      : [h("h2", "No question is open"), h("p.notice", sentence(problem)), h("div.tools", general(live))],
  );
}

/** Bound to the question on screen, so that they cannot act on one that the operator has not seen. */
function commands(live, { id, current }) {
  const about = { question: id, trial: current.number };
  const act = (path, body) => live.view.question?.id === id && live.act(path, body);
  return {
    send: () => act("send", { ...about, sent: current.sent }),
    ran: () => act("ran", about),
    failed: () => act("failed", about),
    skip: () => act("skip", { question: id }),
    choose: (answer) => act("answer", { question: id, answers: [answer], keep_open: true }),
    done: () => act("answer", { question: id }),
  };
}

function card(live, run, { question, parameters, robot, study }) {
  const { current, trials, stage, prompts } = question;
  const active = prompts.find((prompt) => !prompt.answered);
  const pictured = [...question.remembered, ...trials].map(({ number }) => number);
  const compared = prompts.find((prompt) => !prompt.answered && prompt.trials.length > 1);
  const stuck = robot.trouble?.trial === current.number;
  const place = trials.findIndex(({ number }) => number === current.number) + 1;
  return [
    h(
      "div.heading",
      h("h2", `Trial ${current.number}`),
      trials.length > 1 && h("span.badge", `${place} of ${trials.length}`),
      PURPOSES[question.purpose] && h("span.badge.accent", PURPOSES[question.purpose]),
      current.failed && h("span.badge.bad", "Failed"),
      h(
        "ol.stages",
        Object.entries(STAGES).map(([one, name]) =>
          h("li", { "aria-current": one === stage && "step" }, name),
        ),
      ),
    ),
    actionTable(run, question, parameters, active),
    gallery(
      compared ?? { trials: pictured, names: pictured.map((n) => `trial ${n}`) },
      question.media,
      study,
      run,
    ),
    robot.trouble && trouble(run, robot.trouble, stuck),
    !stuck && stage !== "answer" && sending(run, question, robot),
    question.recalled &&
      h("p.hint", "Brought back by undo. The robot has not moved, and you can answer again."),
    prompts
      .filter(({ kind }) => kind !== "suggestion")
      .map((prompt) => asked(run, prompt, prompt === active)),
    stage === "answer" && closing(run, prompts, active),
    h(
      "div.tools",
      button("Failed", run.failed, { key: "F", look: "danger", disabled: current.failed }),
      button("Skip", run.skip, { key: "S" }),
      general(live, current),
      button("Other values ran", () => otherValuesRan(live, question), {
        key: "O",
        disabled: current.failed,
      }),
      stage !== "ready" &&
        !stuck &&
        button("Send again", () => sendAgain(live, question), { disabled: robot.busy || current.failed }),
    ),
  ];
}

function general(live, current) {
  const changing = (path) => () => live.act(path, { revision: live.view.revision });
  return [
    button("Undo", changing("undo"), { key: "U", id: "undo" }),
    current && button("Note", () => addNote(live, current.number), { key: "N", id: "note" }),
    button("Break", changing("pause"), {
      key: "P",
      title: "After a break, the study starts again from the best action.",
    }),
    button("Own action", () => ownAction(live, current?.action), { key: "A" }),
  ];
}

function asked(run, prompt, active) {
  if (prompt.answered) return h("p.said", sentence(prompt.answered));
  return h(
    active ? "div.prompt.active" : "div.prompt",
    h("h3", prompt.text),
    choices(prompt, run.choose, active),
  );
}

function closing(run, prompts, active) {
  const wish = prompts.find(({ kind }) => kind === "suggestion");
  const last = !active || active === wish;
  if (!wish && !last)
    return (
      prompts.some(({ answered }) => answered) &&
      h("div.row.end", button("Leave the rest unanswered", run.done, { key: "D", look: "small.quiet" }))
    );
  return h(
    "div.next",
    wish?.answered
      ? h("p.said", sentence(wish.answered))
      : h("p", wish ? `${wish.text} Choose in the table.` : "There is nothing more to ask about this trial."),
    button("Next trial", run.done, { key: "D", look: last ? "primary" : "" }),
  );
}
