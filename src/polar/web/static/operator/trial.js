// The card of the open question: its action, the way to the robot, and the prompts.

import { choices, digit } from "../choices.js";
import { button, byId, h, paint, sentence } from "../dom.js";
import { gallery } from "../pictures.js";
import { addNote, otherValuesRan, ownAction, sendAgain } from "./dialogs.js";
import { change, PURPOSES, quantity, text, track } from "./values.js";

const STAGES = { ready: "Ready", sent: "Running", answer: "Answer" };

export function paintTrial(live) {
  const { question, problem, parameters, robot } = live.view;
  paint(byId("trial"), [question, problem, parameters, { ...robot, client: null }], () =>
    question ? card(live, commands(live, question), live.view)
    : [h("h2", "No question is open"), h("p.notice", sentence(problem)), h("div.tools", general(live))]);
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
  const place = trials.findIndex(({ number }) => number === current.number) + 1;
  return [
    h("div.heading",
      h("h2", `Trial ${current.number}`),
      trials.length > 1 && h("span.badge", `${place} of ${trials.length}`),
      PURPOSES[question.purpose] && h("span.badge.accent", PURPOSES[question.purpose]),
      current.failed && h("span.badge.bad", "Failed"),
      h("ol.stages", Object.entries(STAGES).map(([one, name]) => h("li", { "aria-current": one === stage && "step" }, name)))),
    values(run, question, parameters, active),
    gallery(compared ?? { trials: pictured, names: pictured.map((n) => `trial ${n}`) }, question.media, study, run),
    robot.trouble ? trouble(run, robot.trouble) : stage !== "answer" && sending(run, question, robot),
    question.recalled && h("p.hint", "Brought back by undo. The robot has not moved, and you can answer again."),
    prompts.filter(({ kind }) => kind !== "suggestion").map((prompt) => asked(run, prompt, prompt === active)),
    stage === "answer" && closing(run, prompts, active),
    h("div.tools",
      button("Failed", run.failed, { key: "F", look: "danger", disabled: current.failed }),
      button("Skip", run.skip, { key: "S" }),
      general(live, current),
      button("Other values ran", () => otherValuesRan(live, question), { key: "O", disabled: current.failed }),
      stage !== "ready" && !robot.trouble && button("Send again", () => sendAgain(live, question), { disabled: robot.busy || current.failed })),
  ];
}

function general(live, current) {
  const changing = (path) => () => live.act(path, { revision: live.view.revision });
  return [
    button("Undo", changing("undo"), { key: "U", id: "undo" }),
    current && button("Note", () => addNote(live, current.number), { key: "N", id: "note" }),
    button("Break", changing("pause"), { key: "P", title: "After a break, the study starts again from the best action." }),
    button("Own action", () => ownAction(live, current?.action), { key: "A" }),
  ];
}

function values(run, { current, trials, before, prompts }, parameters, active) {
  const prompt = prompts.find(({ kind, answered }) => kind === "suggestion" && !answered);
  const shown = trials.find(({ number }) => number === prompt?.trials[0]) ?? current;
  const last = before && before.number !== shown.number ? before : null;
  const row = (parameter, place) => {
    const [value, was] = [shown.action[parameter.name], last?.action[parameter.name]];
    return h("tr",
      h("th", { scope: "row" }, parameter.name),
      h("td.value", quantity(parameter, value)),
      h("td.change", change(parameter, value, was)),
      h("td.range", track(parameter, value, last && [was, value], was)),
      prompt && h(prompt === active ? "td.wishes.active" : "td.wishes", h("div", wishes(run, prompt, parameter, digit(place, prompt === active)))));
  };
  return h("table.values",
    h("thead", h("tr", h("th", "Parameter"), h("th.value", "Value"), h("th.change", last && `Since trial ${last.number}`),
      h("th.range", "Range"), prompt && h("th.wishes", "Suggest"))),
    h("tbody", parameters.map(row)));
}

function wishes(run, { options }, { name, options: unordered }, key) {
  const offer = (label, option, shortcut) =>
    button(label, () => run.choose(option.answer), { key: shortcut, look: "small", disabled: !option, "aria-label": option?.text });
  if (unordered) {
    const others = options.filter(({ answer }) => answer.better && Object.hasOwn(answer.better, name));
    return others.map((option, place) => offer(text(option.answer.better[name]), option, key && [key, `Shift+${key}`][place]));
  }
  const find = (direction) => options.find(({ answer }) => answer.parameter === name && answer.direction === direction);
  return [offer("Less", find("less"), key && `Shift+${key}`), offer("More", find("more"), key)];
}

function sending(run, { stage, purpose }, robot) {
  if (stage === "ready") {
    const why = purpose === "bridge" ? "A small step towards a distant action. Nobody is asked about it." : "The robot gets this action only when you send it.";
    return h("div.next",
      h("p", robot.busy ? "The hook is still running for the last action." : why),
      button("Already ran", run.ran, { key: "R" }),
      button("Send to robot", run.send, { key: "Control+Enter", look: "primary", disabled: robot.busy }));
  }
  const whereabouts = robot.busy ? "Sent. The hook is running…"
    : !robot.release ? "Sent earlier, and no longer on offer. If the robot did not get it, send it again."
    : robot.collected ? "The robot has the action. The question follows once it has run."
    : "Sent. The question follows once you or the robot say that it ran.";
  return h("div.next.running", h("p", whereabouts), button("It ran", run.ran, { key: "R", look: "primary" }));
}

function trouble(run, { cause, output }) {
  return h("div.notice", { role: "alert" },
    h("strong", cause),
    output && h("pre", { tabindex: 0 }, output),
    h("div.row", button("Retry", run.send, { look: "primary" }), button("Skip this action", run.skip),
      button("Mark as failed", run.failed, { look: "danger" }), button("It ran anyway", run.ran)));
}

function asked(run, prompt, active) {
  if (prompt.answered) return h("p.said", sentence(prompt.answered));
  return h(active ? "div.prompt.active" : "div.prompt", h("h3", prompt.text), choices(prompt, run.choose, active));
}

function closing(run, prompts, active) {
  const wish = prompts.find(({ kind }) => kind === "suggestion");
  const last = !active || active === wish;
  if (!wish && !last) return prompts.some(({ answered }) => answered) && h("div.row.end", button("Leave the rest unanswered", run.done, { key: "D", look: "small.quiet" }));
  return h("div.next",
    wish?.answered ? h("p.said", sentence(wish.answered))
    : h("p", wish ? `${wish.text} Choose in the table.` : "There is nothing more to ask about this trial."),
    button("Next trial", run.done, { key: "D", look: last ? "primary" : "" }));
}
