// Builds the pages. Strings only ever become text nodes, so a name or a note cannot become markup.

export const byId = (id) => document.getElementById(id);

const present = (children) => children.flat(Infinity).filter((child) => child || child === 0);

/** h("p.hint", {title: "…"}, "text", child). Children that are false, null or "" are left out. */
export function h(selector, ...children) {
  const [tag, ...classes] = selector.split(".");
  const element = document.createElement(tag);
  const attributes = children[0]?.constructor === Object ? children.shift() : {};
  element.classList.add(...classes.filter(Boolean));
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) element.addEventListener(name.slice(2), value);
    else if (name === "style") Object.assign(element.style, value);
    else if (value !== false && value != null) element.setAttribute(name, value === true ? "" : value);
  }
  element.append(...present(children));
  return element;
}

/** `key` is its shortcut, such as "u" or "Shift+2". */
export function button(text, onclick, { key, look = "", ...attributes } = {}) {
  const shortcut =
    key && h("kbd", { "aria-hidden": "true" }, key.replace("Control", "Ctrl").replace("Shift+", "⇧"));
  return h(
    `button.${look}`,
    { type: "button", onclick, "aria-keyshortcuts": key, ...attributes },
    h("span", text),
    shortcut,
  );
}

const painted = new WeakMap();

/** Rebuilds a part of the page if its inputs have changed, and keeps the keyboard's focus inside it. */
export function paint(container, inputs, build) {
  const signature = JSON.stringify(inputs);
  if (painted.get(container) === signature) return;
  painted.set(container, signature);
  const focused = container.contains(document.activeElement) && document.activeElement;
  container.replaceChildren(...present([build()]));
  if (focused) {
    const same = focused.id && byId(focused.id);
    (same && !same.disabled ? same : container).focus({ preventScroll: true });
  }
}

let toastTimer;

/** Says why something could not be done. */
export function toast(text) {
  byId("toast").replaceChildren(...present([text && h("p", text)]));
  clearTimeout(toastTimer);
  toastTimer = setTimeout(() => byId("toast").replaceChildren(), 10000);
}

export const sentence = (text) => text[0].toUpperCase() + text.slice(1) + (/[.?!]$/.test(text) ? "" : ".");

// The next question appears between the two halves of a double click, and must not get the second.
let lastTap = { timeStamp: -Infinity };
addEventListener(
  "click",
  (event) => {
    if (!event.detail || !event.target.closest("button")) return;
    const near = Math.hypot(event.clientX - lastTap.clientX, event.clientY - lastTap.clientY) < 30;
    const doubleTap = event.pointerType !== "mouse" && near && event.timeStamp - lastTap.timeStamp < 400;
    lastTap = event;
    if (event.detail > 1 || doubleTap) {
      event.stopPropagation();
      event.preventDefault();
    }
  },
  true,
);

addEventListener("keydown", (event) => {
  if (event.target.closest("input, textarea, select") || event.altKey) return;
  if (event.repeat) return event.key === "Enter" && event.preventDefault();
  if (document.querySelector("dialog[open]")) return;
  const digit = /^(?:Digit|Numpad)(\d)$/.exec(event.code)?.[1];
  const control = event.ctrlKey || event.metaKey ? "Control+" : "";
  const key = control + (digit && event.shiftKey ? "Shift+" : "") + (digit ?? event.key);
  const target = [...document.querySelectorAll("button[aria-keyshortcuts]:enabled")].find(
    (one) => one.getAttribute("aria-keyshortcuts").toLowerCase() === key.toLowerCase(),
  );
  if (target) {
    event.preventDefault();
    target.click();
  }
});
