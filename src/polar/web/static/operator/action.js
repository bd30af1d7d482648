// The trial's values, what changed, and the buttons that suggest more or less of each.

import { digit } from "../choices.js";
import { button, h } from "../dom.js";
import { change, heading, quantity, text, track } from "./values.js";

export function actionTable(run, { current, trials, before, prompts }, parameters, active) {
  const prompt = prompts.find(({ kind, answered }) => kind === "suggestion" && !answered);
  const shown = trials.find(({ number }) => number === prompt?.trials[0]) ?? current;
  const last = before && before.number !== shown.number ? before : null;
  const row = (parameter, place) => {
    const [value, was] = [shown.action[parameter.name], last?.action[parameter.name]];
    return h(
      "tr",
      heading(parameter),
      h("td.value", quantity(parameter, value)),
      h("td.change", change(parameter, value, was)),
      h("td.range", track(parameter, value, last && [was, value], was)),
      prompt &&
        h(
          prompt === active ? "td.wishes.active" : "td.wishes",
          h("div", wishes(run, prompt, parameter, digit(place, prompt === active))),
        ),
    );
  };
  return h(
    "table.values",
    h(
      "thead",
      h(
        "tr",
        h("th", "Parameter"),
        h("th.value", "Value"),
        h("th.change", last && `Since trial ${last.number}`),
        h("th.range", "Range"),
        prompt && h("th.wishes", "Suggest"),
      ),
    ),
    h("tbody", parameters.map(row)),
  );
}

function wishes(run, { options }, { name, options: unordered }, key) {
  const offer = (label, option, shortcut) =>
    button(label, () => run.choose(option.answer), {
      key: shortcut,
      look: "small",
      disabled: !option,
      "aria-label": option?.text,
    });
  if (unordered) {
    const others = options.filter(({ answer }) => answer.better && Object.hasOwn(answer.better, name));
    return others.map((option, place) =>
      offer(text(option.answer.better[name]), option, key && [key, `Shift+${key}`][place]),
    );
  }
  const find = (direction) =>
    options.find(({ answer }) => answer.parameter === name && answer.direction === direction);
  return [offer("Less", find("less"), key && `Shift+${key}`), offer("More", find("more"), key)];
}
