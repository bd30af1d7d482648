"""What the noise settings do to the probability of each answer."""

import numpy as np
from matplotlib.figure import Figure

from polar.gp.likelihood import interval_probability
from polar.report.style import COLOURS, StyledFigure, styled

NOISES = (0.03, 0.1, 0.3)
PANELS = [
    ("Preference or suggestion: a over a′", "r(a) − r(a′)", 0.0, np.inf),
    ("Rating: the lowest of three labels", "r(a)", -np.inf, -0.4),
    ("Rating: the middle label", "r(a)", -0.4, 0.4),
]


def figure() -> Figure:
    utility = np.linspace(-1, 1, 401)
    with styled():
        picture = StyledFigure(figsize=(10, 3), layout="constrained")
        panels = picture.subplots(1, len(PANELS), sharey=True)
        for axes, (title, quantity, lower, upper) in zip(panels, PANELS, strict=True):
            for noise, colour in zip(NOISES, COLOURS, strict=False):
                for link, dashes in (("logistic", "-"), ("probit", "--")):
                    chance = interval_probability(link, lower, upper, utility, np.zeros_like(utility), noise)
                    axes.plot(utility, chance, dashes, color=colour, label=f"{link}, noise {noise}")
            axes.set(title=title, xlabel=quantity, xticks=np.linspace(-1, 1, 5))
        panels[0].set_ylabel("Probability")
        picture.legend(*axes.get_legend_handles_labels(), loc="outside lower center", ncols=len(NOISES))
    return picture
