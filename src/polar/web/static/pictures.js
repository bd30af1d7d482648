// Images and videos. They are fetched by script, since an <img> cannot send the token.

import { request } from "./api.js";
import { h } from "./dom.js";

const KEPT = 40;
const kept = new Map(); // so that a repaint neither flickers nor restarts a video

/** Puts what the API holds at `path` into an <img> or <video>, and frees what was there. */
export async function load(element, path) {
  const blob = await (await request(path)).blob();
  URL.revokeObjectURL(element.src);
  element.src = URL.createObjectURL(blob);
}

export function picture(media, study, prefix = "") {
  const key = `${study} ${media.id}`;
  const element = kept.get(key) ?? fresh(media, key, prefix);
  kept.delete(key);
  kept.set(key, element);
  if (kept.size > KEPT) {
    const [[oldest, { src }]] = kept;
    URL.revokeObjectURL(src);
    kept.delete(oldest);
  }
  return element;
}

function fresh(media, key, prefix) {
  const text = `Trial ${media.trial}`;
  const element = media.media_type.startsWith("video/")
    ? Object.assign(
        h("video", { controls: true, autoplay: true, loop: true, playsinline: true, "aria-label": text }),
        { muted: true },
      )
    : h("img", { alt: text });
  load(element, `${prefix}media/${media.trial}`).catch(() => kept.delete(key));
  return element;
}

/** The pictures of a prompt's trials, side by side. In a comparison, a tap on an image prefers it. */
export function gallery(prompt, media, study, { prefix, choose }) {
  const figures = prompt.trials.map((trial, place) => {
    const found = media.find((one) => one.trial === trial);
    if (!found) return null;
    const element = picture(found, study, prefix);
    const option = prompt.options?.find(({ answer }) => answer.winner === trial && !answer.strong);
    const tappable = option && element.tagName === "IMG";
    const onclick = () => choose(option.answer);
    return h(
      "figure",
      tappable ? h("button", { type: "button", tabindex: -1, onclick }, element) : element,
      h("figcaption", prompt.names[place]),
    );
  });
  return figures.some(Boolean) && h("div.gallery", figures);
}
