/** Wraps slow work so that one run is under way at a time, and calls made meanwhile become a single rerun. */
export function latest(work) {
  let running = false;
  let next = null;
  return async (...given) => {
    next = given;
    if (running) return;
    for (running = true; next;) {
      await new Promise((resume) => setTimeout(resume, 80)); // lets the question reach the screen first
      const now = next;
      next = null;
      await work(...now).catch(console.warn);
    }
    running = false;
  };
}
