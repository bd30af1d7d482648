"""Which parameters matter, and how well the model predicts."""

import numpy as np
from matplotlib.figure import Figure

from polar.report.findings import Findings
from polar.report.forecasts import accuracy
from polar.report.plots import common
from polar.report.plots.common import plot
from polar.report.plots.timeline import Timeline
from polar.report.scales import Scale
from polar.report.sheet import Sheet
from polar.report.style import GREY, INK, SKY


@plot
def importance(found: Findings) -> Figure:
    """Each parameter's share of the utility's variation, with a 90% interval."""
    shares = found.importance
    order = np.argsort(shares.share, kind="stable")
    names = Scale.of_names("", [found.space.names[i] for i in order], longest=36)
    share = Scale.linear("share of the total effect on utility", 0, shares.high.max() or 1, form=".0%")
    share = share.widened(share.limits[0], 0)
    sheet = Sheet([(share, names)], 1, (4.0, 0.24 * len(order) + 0.2), common.caveat(found))
    (axes,) = sheet.panels
    rows = np.arange(len(order))
    sheet.key["median"] = axes.barh(rows, shares.share[order], 0.65, color=SKY)[0]
    sheet.key["90% interval"] = axes.hlines(rows, shares.low[order], shares.high[order], INK, linewidth=1.1)
    return sheet.finish()


@plot
def predictions(found: Findings) -> Figure:
    """The probability that each answer had, under a model fitted only to earlier ones."""
    made = found.forecasts
    scores, time = accuracy(made), Timeline(found)
    cells = [
        (time.scale, Scale.linear(f"probability of the {kind} given", 0, 1).widened(0, 0.15))
        for kind in scores or ["answer"]
    ]
    refits = f"Predicted from earlier answers only, by the latest of {len(found.checkpoints)} refits."
    sheet = Sheet(cells, 1, (5.2, 1.35), refits if made else "No answers to predict yet.")
    for axes, (kind, score) in zip(sheet.panels, scores.items(), strict=False):
        dots = np.array([(time.of_record(f.record), f.probability, f.credit) for f in made if f.kind == kind])
        right, wrong = dots[:, 2] == 1, dots[:, 2] == 0
        for what, some in (
            ("predicted", right),
            ("not predicted", wrong),
            ("no favourite", ~(right | wrong)),
        ):
            sheet.mark(axes, what, *dots[some, :2].T, markersize=3.8 if score.count < 300 else 2)
        sheet.key["blind guess"] = axes.axhline(
            score.guess, color=GREY, linestyle="--", linewidth=0.8, zorder=1
        )
        rival = "the commonest earlier label" if kind == "rating" else "a blind guess"
        common.caption(
            axes, f"{score.right:.0%} of {score.count:,} predicted; {rival} gets {score.habit:.0%}"
        )
    return sheet.finish()
