// The buttons that answer a prompt, on either page.

import { button, h } from "./dom.js";

export const digit = (place, active = true) => (active && place < 9 ? String(place + 1) : null);

/** With `active`, the keys 1 to 9 choose. */
export function choices(prompt, choose, active) {
  if (prompt.kind === "ranking") return ranking(prompt, choose, active);
  return h(
    `div.choices.${prompt.kind}`,
    { role: "group", "aria-label": prompt.text },
    prompt.options.map(({ text, answer }, place) =>
      button(text, () => choose(answer), { key: digit(place, active) }),
    ),
  );
}

function ranking(prompt, choose, active) {
  const order = [];
  const toggle = (trial) => {
    if (order.includes(trial)) order.length = order.indexOf(trial);
    else order.push(trial);
    buttons.forEach((one, place) => {
      const rank = order.indexOf(prompt.trials[place]) + 1;
      one.setAttribute("aria-pressed", rank > 0);
      one.firstChild.textContent = `${rank ? `#${rank}: ` : ""}Trial ${prompt.trials[place]}`;
    });
    if (order.length === buttons.length) choose({ kind: "ranking", trials: order });
  };
  const buttons = prompt.trials.map((trial, place) =>
    button(`Trial ${trial}`, () => toggle(trial), { key: digit(place, active), "aria-pressed": "false" }),
  );
  return h("div.choices.ranking", { role: "group", "aria-label": prompt.text }, buttons);
}
