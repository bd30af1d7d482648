// Talks to the server, and keeps a page in step with it.

import { byId, sentence, toast } from "./dom.js";

const WAIT_SECONDS = 8; // also how soon a connection that died in silence is noticed
const token = location.hash.slice(1);
addEventListener("hashchange", () => location.reload());

/** The response, or an Error. A refusal's has `status`, `kind` and perhaps `state`. */
export async function request(path, { body, seconds } = {}) {
  const response = await fetch(`/api/${path}`, {
    method: body ? "POST" : "GET",
    headers: { "Content-Type": "application/json", ...(token && { Authorization: `Bearer ${token}` }) },
    body: body && JSON.stringify(body),
    signal: seconds && AbortSignal.timeout(seconds * 1000),
  }).catch(() => {
    throw new Error("The server cannot be reached.");
  });
  if (response.ok) return response;
  const refusal = await response.json().catch(() => ({ error: `the server failed (${response.status})` }));
  throw Object.assign(new Error(sentence(refusal.error)), refusal, { status: response.status });
}

export const get = async (path, options) => (await request(path, options)).json();

export class Live {
  view = null;
  #writing = false;

  constructor(path, render) {
    this.render = render;
    this.#follow(path);
  }

  /** One write at a time, and never repeated unasked: a late Send must not surprise anyone. */
  async write(path, body) {
    if (this.#writing) return false;
    this.#writing = true;
    document.body.setAttribute("aria-busy", "true");
    try {
      this.#adopt(await get(path, { body, seconds: 120 }));
      toast("");
      return true;
    } catch (error) {
      if (error.state) this.#adopt(error.state);
      if (error.kind === "stale") error.message = "That came too late: the study had already moved on.";
      if (!error.status) error.message += " If nothing has changed when it is back, please try again.";
      throw error;
    } finally {
      this.#writing = false;
      document.body.removeAttribute("aria-busy");
    }
  }

  /** `write`, with any refusal shown on the page. */
  act(path, body) {
    return this.write(path, body).catch((error) => toast(error.message));
  }

  #adopt(view, certainlyLatest = false) {
    if (certainlyLatest || view.version > this.view.version) this.render((this.view = view));
  }

  async #follow(path) {
    for (let connected = false; ;) {
      const after = this.view?.version ?? 0;
      let view;
      try {
        view = await get(`${path}?after=${after}&wait=${connected ? WAIT_SECONDS : 0}`, {
          seconds: WAIT_SECONDS + 3,
        });
      } catch (error) {
        const refused = error.status === 401 || error.status === 403;
        showConnection(refused ? error.message : "Connection lost. Saved answers are safe. Trying again…");
        await new Promise((resume) => setTimeout(resume, refused ? 3000 : 500));
      }
      if ((connected = Boolean(view))) {
        showConnection("");
        this.#adopt(view, after === (this.view?.version ?? 0));
      }
    }
  }
}

function showConnection(problem) {
  const banner = byId("connection");
  if (banner.textContent !== problem) banner.textContent = problem;
  banner.hidden = !problem;
  document.body.classList.toggle("offline", Boolean(problem));
}
