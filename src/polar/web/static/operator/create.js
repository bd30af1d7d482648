// The form that makes a study. It only collects; the server checks.

import { button, h } from "../dom.js";
import { field } from "./modal.js";

const KINDS = { real: "Number", integer: "Whole number", levels: "List of numbers", choice: "Options" };
const GOALS = { optimize: "Find the best action", map: "Map how every action feels" };
const PACES = { "1 1": "One at a time, against the last", "2 0": "In pairs" };

const select = (options) =>
  h(
    "select",
    Object.entries(options).map(([value, text]) => h("option", { value }, text)),
  );
const number = (more) => h("input", { type: "number", step: "any", ...more });
const items = (text, separator = ",") =>
  text
    .split(separator)
    .map((item) => item.trim())
    .filter(Boolean);
const numberIn = (input) => (input.value === "" || input.disabled ? undefined : Number(input.value));

function parameterRow(remove) {
  const [name, kind, unit] = [h("input", { required: true }), select(KINDS), h("input")];
  const [low, high] = [number({ required: true }), number({ required: true })];
  const [step, largest, start] = [
    number({ placeholder: "any" }),
    number({ placeholder: "any" }),
    h("input", { placeholder: "none" }),
  ];
  const values = h("input", { required: true, placeholder: "separated by commas" });
  const log = h("input", { type: "checkbox" });
  const adapt = () => {
    const listed = kind.value === "levels" || kind.value === "choice";
    const unused = [
      ...(listed ? [low, high, step] : [values]),
      ...(kind.value === "choice" ? [largest, log] : []),
    ];
    for (const input of [low, high, step, values, largest, log])
      input.closest("label").hidden = input.disabled = unused.includes(input);
  };
  const element = h(
    "fieldset.parameter",
    { "aria-label": "Parameter" },
    field("Parameter", name),
    field("Kind", kind),
    field("Low", low),
    field("High", high),
    field("Step", step),
    field("Values", values),
    field("Unit", unit),
    field("Largest change", largest),
    field("Safe start", start),
    h("div.row", h("label.check", log, "Log scale"), button("Remove", remove, { look: "small.last" })),
  );
  values.closest("label").classList.add("wide");
  kind.addEventListener("change", adapt);
  adapt();
  const typed = (text) => (kind.value === "choice" || !Number.isFinite(Number(text)) ? text : Number(text));
  const read = () => ({
    name: name.value.trim(),
    type: kind.value,
    unit: unit.value.trim(),
    low: numberIn(low),
    high: numberIn(high),
    step: numberIn(step),
    max_change: numberIn(largest),
    values: values.disabled ? undefined : items(values.value).map(typed),
    log: (log.checked && !log.disabled) || undefined,
  });
  return {
    element,
    read,
    start: () => (start.value.trim() ? [[name.value.trim(), typed(start.value.trim())]] : []),
  };
}

export function createForm(live) {
  const [name, goal, pace] = [h("input", { required: true, autofocus: true }), select(GOALS), select(PACES)];
  const labels = h("input", { value: "very bad, bad, ok, good" });
  const constraints = h("textarea", { rows: 2, placeholder: "step_length / step_duration <= 0.2" });
  const suggestions = h("input", { type: "checkbox", checked: true });
  const [rows, list, problem] = [new Set(), h("div.list"), h("p.notice", { role: "alert", hidden: true })];
  const add = () => {
    const row = parameterRow(() => {
      rows.delete(row);
      row.element.remove();
      more.focus();
    });
    rows.add(row);
    list.append(row.element);
    return row.element;
  };
  const more = button("Add a parameter", () => add().elements[0].focus());
  const settings = () => {
    const [fresh, remembered] = pace.value.split(" ").map(Number);
    const [rated, start] = [items(labels.value), [...rows].flatMap((row) => row.start())];
    return {
      parameter: [...rows].map((row) => row.read()),
      strategy: goal.value,
      new: fresh,
      remembered,
      labels: rated.length ? rated : null,
      start: start.length ? Object.fromEntries(start) : null,
      feedback: ["preference", suggestions.checked && "suggestion", rated.length && "rating"].filter(Boolean),
      constraints: items(constraints.value, "\n"),
    };
  };
  const onsubmit = (event) => {
    event.preventDefault();
    live
      .write("study", { name: name.value.trim(), settings: settings() })
      .catch((error) => Object.assign(problem, { hidden: false, textContent: error.message }));
  };
  add();
  return h(
    "form.card",
    { onsubmit },
    h("h2", "New study"),
    h(
      "div.fields",
      field("Name", name, "Saved as NAME.polar in the server's folder."),
      field("Goal", goal),
      field("Trials", pace),
    ),
    h("h3", "What to tune"),
    list,
    h("div.row", more),
    h("h3", "What to ask, and what to rule out"),
    h(
      "div.fields",
      field(
        "Labels for ratings",
        labels,
        "From worst to best, separated by commas. Leave empty for no ratings.",
      ),
      field("Constraints", constraints, "One on each line. No proposal breaks them."),
    ),
    h("label.check", suggestions, "Ask for suggestions: more or less of a parameter"),
    problem,
    h("div.row.end", h("button.primary", "Create study")),
  );
}
