// A dialog that shows a refusal in place, so that nothing typed is lost.

import { button, h } from "../dom.js";

export const field = (label, input, hint) =>
  h("label.field", h("span", label), input, hint && h("small", hint));

/** `build(attempt)` gives the content. `attempt(work)` closes the dialog once `work` returns something truthy. */
export function modal(title, build, { submit, action } = {}) {
  const problem = h("p.notice", { role: "alert", hidden: true });
  const attempt = async (work) => {
    try {
      if (await work()) dialog.close();
    } catch (error) {
      Object.assign(problem, { hidden: false, textContent: error.message });
    }
  };
  const onsubmit = (event) => {
    event.preventDefault();
    attempt(action);
  };
  const dialog = h(
    "dialog",
    { "aria-label": title, onclose: () => dialog.remove() },
    h(
      "form",
      { onsubmit },
      h("h2", title),
      build(attempt),
      problem,
      h(
        "div.row.end",
        button(submit ? "Cancel" : "Close", () => dialog.close()),
        submit && h("button.primary", submit),
      ),
    ),
  );
  document.body.append(dialog);
  dialog.showModal();
  document.activeElement.select?.();
}
