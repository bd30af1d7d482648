"""Every plot: by name in `PLOTS`, and as the methods of `study.plot`."""

from collections.abc import Callable, Iterable
from typing import TYPE_CHECKING

from matplotlib.figure import Figure

from polar.report.plots import effects, history, landscape, people, scores
from polar.report.plots.common import Limits, Names
from polar.report.plots.people import Person
from polar.report.slices import View
from polar.study import Study

if TYPE_CHECKING:
    from matplotlib.animation import ArtistAnimation

PLOTS: dict[str, Callable[..., Figure]] = {
    "effects": effects.effects,
    "landscape": landscape.landscape,
    "importance": scores.importance,
    "progress": history.progress,
    "ratings": history.ratings,
    "coverage": history.coverage,
    "predictions": scores.predictions,
    "prior": effects.prior,
}


class Plots:
    """A study's figures. `parameters` names the ones to show, and `limits` fixes the range of utility."""

    def __init__(self, study: Study) -> None:
        self._study = study

    def effects(
        self, parameters: Names = None, *, view: View = "best", limits: Limits | None = None
    ) -> Figure:
        """Each parameter's effect with a 95% band, through the best action or averaged over the others."""
        return effects.effects(self._study, parameters=parameters, view=view, limits=limits)

    def landscape(
        self, parameters: Names = None, *, view: View = "best", limits: Limits | None = None
    ) -> Figure:
        """Utility over each pair of parameters; by default, of the six most important."""
        return landscape.landscape(self._study, parameters=parameters, view=view, limits=limits)

    def importance(self) -> Figure:
        """Each parameter's share of the utility's variation."""
        return scores.importance(self._study)

    def progress(self, parameters: Names = None) -> Figure:
        """The trials and the best action over time."""
        return history.progress(self._study, parameters=parameters)

    def ratings(self) -> Figure:
        """The ratings over time."""
        return history.ratings(self._study)

    def coverage(self, parameters: Names = None) -> Figure:
        """How often each value was tried."""
        return history.coverage(self._study, parameters=parameters)

    def predictions(self) -> Figure:
        """How well each answer was predicted before it was given."""
        return scores.predictions(self._study)

    def prior(self, parameters: Names = None) -> Figure:
        """Draws from the prior, for judging the lengthscales."""
        return effects.prior(self._study, parameters=parameters)

    def people(self, others: Iterable[Person] | Person, parameters: Names = None) -> Figure:
        """This person's effects beside those of other studies or study files."""
        return people.people([self._study, *people.listed(others)], parameters=parameters)

    def animation(self, parameters: Names = None, *, view: View = "best") -> "ArtistAnimation":
        """The posterior as it grew. Use its `save("name.gif")`, or `to_jshtml()` in Jupyter."""
        from polar.report.plots.animation import animation, frames

        return animation(frames(self._study, parameters=parameters, view=view))
