// One plot at a time, drawn only while someone can see it.

import { button, byId, h, paint } from "../dom.js";
import { load } from "../pictures.js";
import { latest } from "./latest.js";

const PLOTS = {
  effects: "Effects",
  landscape: "Landscape",
  importance: "Importance",
  progress: "Progress",
  coverage: "Coverage",
};
const dark = matchMedia("(prefers-color-scheme: dark)");
const image = h("img");
const state = { name: "effects", informed: false, stale: false, inSight: false, drawn: false, problem: "" };

export function refreshPlot(informed = state.informed) {
  Object.assign(state, { informed, stale: true });
  show();
  draw();
}

const draw = latest(async () => {
  if (!(state.stale && state.informed && state.inSight) || document.hidden) return;
  const { name } = state;
  state.stale = false;
  image.classList.add("outdated");
  try {
    await load(image, `plots/${name}?dark=${dark.matches}`);
    Object.assign(state, { drawn: true, problem: "" });
    image.alt = `${PLOTS[name]} plot`;
  } catch (error) {
    Object.assign(state, { stale: true, problem: error.status ? error.message : "" });
  }
  image.classList.remove("outdated");
  show();
});

function show() {
  const tab = ([name, title]) =>
    button(
      title,
      () => {
        state.name = name;
        refreshPlot();
      },
      { id: `plot-${name}`, look: "small", "aria-pressed": String(name === state.name) },
    );
  const instead = !state.informed
    ? "Plots appear after the first answer."
    : state.problem || (!state.drawn && "Drawing…");
  paint(byId("plots"), [state.name, instead], () => [
    h("div.heading", h("h2", "Plots"), h("div.row.last", Object.entries(PLOTS).map(tab))),
    instead ? h("p.hint", instead) : h("div.scroll.plot", { tabindex: 0 }, image),
  ]);
}

new IntersectionObserver(
  (entries) => {
    state.inSight = entries.at(-1).isIntersecting;
    draw();
  },
  { rootMargin: "200px" },
).observe(byId("plots"));
document.addEventListener("visibilitychange", () => draw());
dark.addEventListener("change", () => refreshPlot());
show();
