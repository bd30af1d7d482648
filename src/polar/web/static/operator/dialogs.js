// What the operator does now and then.

import { button, h, sentence } from "../dom.js";
import { field, modal } from "./modal.js";
import { text } from "./values.js";

const MEDIA = "image/png,image/jpeg,image/gif,image/webp,video/mp4,video/webm";

export function addNote(live, trial) {
  const note = h("input", { required: true, autocomplete: "off" });
  modal(`Note on trial ${trial}`, () => field("Note", note), {
    submit: "Save",
    action: () => live.write("note", { trial, text: note.value }),
  });
}

export function attachMedia(live, trial) {
  const chooser = h("input", { type: "file", accept: MEDIA, required: true });
  const action = async () => {
    const [file] = chooser.files;
    const address = await new Promise((onload, onerror) =>
      Object.assign(new FileReader(), { onload, onerror }).readAsDataURL(file),
    );
    return live.write("media", {
      trial,
      media_type: file.type,
      content: address.target.result.split(",").pop(),
    });
  };
  const hint = "It is kept in the study file, and the participant sees it.";
  modal(`Picture of trial ${trial}`, () => field("Image or video", chooser, hint), {
    submit: "Attach",
    action,
  });
}

function actionFields(parameters, action = {}) {
  const inputs = parameters.map(({ name, options }) =>
    options
      ? h(
          "select",
          options.map((option) => h("option", { selected: option === action[name] }, text(option))),
        )
      : h("input", { type: "number", step: "any", required: true, value: action[name] }),
  );
  const value = ({ options }, input) => (options ? options[input.selectedIndex] : input.valueAsNumber);
  const range = ({ options, low, high, unit }) => !options && `${text(low)} to ${text(high)} ${unit}`;
  return {
    element: h(
      "div.fields",
      parameters.map((parameter, i) => field(parameter.name, inputs[i], range(parameter))),
    ),
    read: () =>
      Object.fromEntries(parameters.map((parameter, i) => [parameter.name, value(parameter, inputs[i])])),
  };
}

export function otherValuesRan(live, { id, current }) {
  const { element, read } = actionFields(live.view.parameters, current.action);
  modal(`What really ran in trial ${current.number}`, () => element, {
    submit: "Record",
    action: () => live.write("ran", { question: id, trial: current.number, action: read() }),
  });
}

export function sendAgain(live, { id, current }) {
  modal(
    `Send trial ${current.number} again?`,
    () => h("p", "The robot will be given this action once more."),
    {
      submit: "Send again",
      action: () => live.write("send", { question: id, trial: current.number, sent: current.sent }),
    },
  );
}

export function ownAction(live, start) {
  const { element, read } = actionFields(live.view.parameters, start);
  const confirm = h("input", { type: "checkbox" });
  const confirmation = h("label.check", { hidden: true }, confirm, "I confirm that this is safe");
  element.addEventListener("input", () => (confirm.checked = false));
  const action = () =>
    live
      .write("propose", { revision: live.view.revision, action: read(), confirm: confirm.checked })
      .catch((error) => {
        confirmation.hidden = !/\bconfirm\b/.test(error.message);
        throw error;
      });
  const hint = h("p.hint", "It replaces the open question, and still has to be sent.");
  modal("Try your own action", () => [hint, element, confirmation], { submit: "Propose", action });
}

export function amend(live, { number, text: words, state, alternatives }) {
  modal(`Amend answer ${number}`, (attempt) => {
    const by = (replacement) => () =>
      attempt(() => live.write("amend", { revision: live.view.revision, answer: number, replacement }));
    return [
      h("p", sentence(words), " ", h("span.hint", "The original stays on record.")),
      alternatives.length > 0 &&
        h("h3", alternatives[0].answer.kind === "rating" ? "How was it?" : "Which one was better?"),
      h(
        "div.list",
        alternatives.map((option) => button(option.text, by(option.answer))),
        state === "in force" && button("Strike it out", by(null), { look: "danger" }),
      ),
    ];
  });
}

export function startValidation(live) {
  const count = h("input", { type: "number", min: 1, value: 6, required: true });
  const hint = "Pairs to compare; in a mapping study, actions to rate. The answers stay out of the fit.";
  modal("Validate the best action", () => field("How many", count, hint), {
    submit: "Start",
    action: () => live.write("validate", { revision: live.view.revision, count: count.valueAsNumber }),
  });
}
