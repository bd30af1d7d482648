// The best action so far, the stop signal, and validation.

import { button, byId, h, paint, sentence } from "../dom.js";
import { load } from "../pictures.js";
import { amend, startValidation } from "./dialogs.js";
import { heading, percent, quantity, rounded, track } from "./values.js";

const portrait = h("img.portrait", { alt: "The best action" });

export function paintBest(live, status, instead = "It appears after the first answer.") {
  paint(byId("best"), [status, instead], () => [
    h(
      "div.heading",
      h("h2", "Best so far"),
      status?.answers > 0 && status.label && h("span.badge", `likely rated ${status.label}`),
    ),
    status?.answers ? findings(live, status) : h("p.hint", instead),
  ]);
}

function findings(
  live,
  { best, ranges, chance, needed, stop, advice, surprising, picture, trials, answers },
) {
  if (picture) load(portrait, "status/picture").catch(console.warn);
  const row = (parameter) => {
    const [value, range] = [best[parameter.name], ranges[parameter.name]];
    return h(
      "tr",
      heading(parameter),
      h("td.value", quantity(parameter, value, 7)),
      h(
        "td.spread",
        track(parameter, value, range),
        [...new Set(range.map((end) => rounded(parameter, end, 4)))].join(parameter.options ? ", " : " to "),
      ),
    );
  };
  return [
    picture && portrait,
    h(
      "table.values",
      h("thead", h("tr", h("th", "Parameter"), h("th.value", "Best"), h("th.spread", "90% range"))),
      h("tbody", live.view.parameters.map(row)),
    ),
    h(
      stop ? "div.signal.stop" : "div.signal",
      h(
        "div.row",
        h("h3", stop ? "You can stop" : "Keep going"),
        h("span.hint", `${count(trials, "trial")}, ${count(answers, "answer")}`),
      ),
      h(
        "div.meter",
        { "aria-hidden": "true" },
        h("i.band", { style: { width: percent(chance) } }),
        h("i.goal", { style: { left: percent(needed) } }),
      ),
      h("p.hint", sentence(advice.slice(advice.indexOf(":") + 1).trim())),
    ),
    surprising.length > 0 &&
      h(
        "details",
        h("summary", count(surprising.length, "surprising answer")),
        surprising.map((said) =>
          h(
            "p.row",
            h("span", sentence(said.text)),
            button("Amend", () => amend(live, said), { look: "small" }),
          ),
        ),
      ),
  ];
}

const count = (number, noun) => `${number} ${noun}${number === 1 ? "" : "s"}`;

export function paintValidation(live, validations) {
  const round = validations.at(-1);
  paint(byId("validation"), validations, () => [
    h(
      "div.heading",
      h("h2", "Validation"),
      round?.remaining
        ? h("span.badge.accent", `${count(round.remaining, "trial")} to go`)
        : button(round ? "Validate again" : "Validate", () => startValidation(live), {
            key: "V",
            look: "small.last",
            id: "validate",
          }),
    ),
    round ? scores(round, live.view.labels) : h("p.hint", "A blind test of the best action against others."),
  ]);
}

function scores({ overall, against_start: start, against_random: random, confusion }, labels) {
  const total = ({ wins, ties, losses }) => wins + ties + losses;
  const row = ([name, score]) =>
    h(
      "tr",
      h("th", { scope: "row" }, name),
      h("td", `${score.wins} of ${total(score)}`),
      h("td", score.interval.map(percent).join(" to ")),
    );
  const rows =
    total(start) && total(random)
      ? [
          ["Any other", overall],
          ["The start", start],
          ["Random ones", random],
        ]
      : [["Any other", overall]];
  const rated = confusion?.flat().some(Boolean);
  return [
    total(overall) > 0 &&
      h(
        "table",
        h("thead", h("tr", h("th", "Best against"), h("th", "Won"), h("th", "95% interval"))),
        h("tbody", rows.map(row)),
      ),
    rated &&
      h(
        "div.scroll",
        h(
          "table.confusion",
          h(
            "thead",
            h(
              "tr",
              h("th", "Predicted ↓ rated →"),
              labels.map((label) => h("th", label)),
            ),
          ),
          h(
            "tbody",
            confusion.map((counts, i) =>
              h(
                "tr",
                h("th", { scope: "row" }, labels[i]),
                counts.map((n) => h(n ? "td" : "td.same", n)),
              ),
            ),
          ),
        ),
      ),
    !total(overall) && !rated && h("p.hint", "The score appears as the answers come in."),
  ];
}
