"""Times a click on the operator's page until the next question is on screen, against a bare tell and ask.

Run as `python -m benchmarks.click [TRIALS]`. Needs Chromium. Fails if the page adds more than 50 ms.
"""

import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np
from playwright.sync_api import Page, sync_playwright

import polar
from polar.formats.settings import read_settings

SPACE = read_settings(Path(__file__).parents[1] / "examples/exoskeleton/settings.toml").space
CLICKS, TARGET_MS = 20, 50

# From the click's own time stamp to the end of the first frame that shows another trial.
STOPWATCH = """() => {
  const card = document.getElementById("trial"), title = () => card.querySelector("h2").textContent;
  const before = title();
  let start;
  addEventListener("click", (event) => (start = event.timeStamp), { capture: true, once: true });
  window.elapsed = new Promise((done) => new MutationObserver((_, observer) => {
    if (title() === before) return;
    observer.disconnect();
    requestAnimationFrame(() => {
      const frame = new MessageChannel();
      frame.port1.onmessage = () => done(performance.now() - start);
      frame.port2.postMessage(0);
    });
  }).observe(card, { childList: true }));
}"""
KEEP_DRAWING = """() => {
  window.drawn = 0;
  (async () => { for (;;) for (const name of ["landscape", "effects", "progress"]) {
    await (await fetch(`/api/plots/${name}`)).blob();
    drawn += 1;
  } })();
}"""


def answers_to(question: polar.Question) -> list[polar.Answer]:
    def distance(action: polar.Action) -> float:
        return float(np.abs(SPACE.positions(SPACE.points([action])) - 0.4).sum())

    return [
        polar.Preference(*sorted([question.actions[0], old], key=distance)) for old in question.remembered
    ]


def click(page: Page, twin: polar.Study, pause: int) -> tuple[float, float]:
    """Milliseconds on the page, and for the same answer in Python on a copy of the study."""
    question = twin.ask()
    (answer,) = answers_to(question)
    page.get_by_role("button", name="Already ran").click()
    target = page.get_by_role(
        "button", name="Better" if answer.mentioned[0] in question.actions else "Worse", exact=True
    )
    box = target.bounding_box()
    page.mouse.move(box["x"] + 20, box["y"] + 20)
    page.wait_for_timeout(pause)
    start = time.perf_counter()
    twin.tell(answer)
    twin.ask()
    bare = 1000 * (time.perf_counter() - start)
    page.evaluate(STOPWATCH)
    page.mouse.down()
    page.mouse.up()
    return page.evaluate("elapsed"), bare


def measure(page: Page, twin: polar.Study, title: str, pause: int) -> bool:
    shown, bare = np.array([click(page, twin, pause) for _ in range(CLICKS)]).T
    added = np.percentile(shown - bare, [50, 90])
    print(f"{title:<20}{np.median(bare):>10.0f}{np.median(shown):>10.0f}{added[0]:>10.0f}{added[1]:>14.0f}")
    return bool(added[0] <= TARGET_MS)


def main(trials: int = 100) -> None:
    with tempfile.TemporaryDirectory() as folder, sync_playwright() as playwright:
        twin, path = (
            polar.Study(SPACE, feedback=["preference"], seed=0, path=Path(folder, "a.polar")),
            Path(folder, "b.polar"),
        )
        for _ in range(trials):
            twin.tell(*answers_to(twin.ask()))
        twin.backup(path)
        command = [sys.executable, "-c", "from polar.cli import main; main()", "serve", path, "--port", "0"]
        with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
            try:
                browser = playwright.chromium.launch(
                    executable_path=shutil.which("chromium"), args=["--disable-gpu"]
                )
                page = browser.new_page(viewport={"width": 1366, "height": 768})
                page.goto(server.stdout.readline().split()[-1])
                page.get_by_alt_text("Effects plot").wait_for(timeout=120_000)
                print(f"Medians of {CLICKS} clicks, from {trials} trials on, in ms")
                print(f"{'':<20}{'tell, ask':>10}{'on screen':>10}{'added':>10}{'added, 90%':>14}")
                met = [measure(page, twin, "a trial every 2 s", 2000)]
                page.evaluate(KEEP_DRAWING)
                met.append(measure(page, twin, "plots without pause", 300))
                print(f"{page.evaluate('drawn')} more plots were drawn during the second row.")
            finally:
                server.terminate()
        assert polar.Study.open(path).answers == twin.answers, "the page and Python did different work"
    if not all(met):
        raise SystemExit(f"the page adds more than {TARGET_MS} ms")


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
