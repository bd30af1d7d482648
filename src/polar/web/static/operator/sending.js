// Where the action is on its way to the robot, and what the operator can do about it.

import { button, h } from "../dom.js";

export function sending(run, { stage, purpose }, robot) {
  if (stage === "ready") {
    const why =
      purpose === "bridge"
        ? "A small step towards a distant action. Nobody is asked about it."
        : "The robot gets this action only when you send it.";
    return h(
      "div.next",
      h("p", robot.busy ? "The hook is still running for the last action." : why),
      button("Already ran", run.ran, { key: "R" }),
      button("Send to robot", run.send, { key: "Control+Enter", look: "primary", disabled: robot.busy }),
    );
  }
  const whereabouts = robot.busy
    ? "Sent. The hook is running…"
    : !robot.release
      ? "Sent earlier, and no longer on offer. If the robot did not get it, send it again."
      : robot.collected
        ? "The robot has the action. The question follows once it has run."
        : "Sent. The question follows once you or the robot say that it ran.";
  return h("div.next.running", h("p", whereabouts), button("It ran", run.ran, { key: "R", look: "primary" }));
}

export function trouble(run, { cause, output, trial }, stuck) {
  return h(
    "div.notice",
    { role: "alert" },
    h("strong", !stuck && `Earlier, in trial ${trial}: `, cause),
    output && h("pre", { tabindex: 0 }, output),
    stuck &&
      h(
        "div.row",
        button("Retry", run.send, { look: "primary" }),
        button("Skip this action", run.skip),
        button("Mark as failed", run.failed, { look: "danger" }),
        button("It ran anyway", run.ran),
      ),
  );
}
