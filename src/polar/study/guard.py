"""What may be put to the robot, given its failures and where it may be now."""

from dataclasses import dataclass

import numpy as np

from polar.space import Action, Region
from polar.study.state import State


@dataclass(frozen=True)
class Guard:
    state: State

    @property
    def region(self) -> Region:
        space, start = self.state.settings.space, self.state.settings.start
        # Until something has run, the start is the only action that is known to be safe.
        anchors = self.state.whereabouts or ([start] if start else [])
        return Region(space, space.points(anchors), space.points(self.state.failures))

    def may_run(self, actions: list[Action]) -> bool:
        """Whether all are permitted and none has failed, however far away."""
        space = self.state.settings.space
        return bool(Region.whole(space).without(self.region.excluded).allows(space.points(actions)).all())

    def on_grid(self, actions: list[Action]) -> bool:
        space = self.state.settings.space
        points, stepped = space.points(actions), [np.isfinite(parameter.size) for parameter in space]
        return bool((space.snap(space.positions(points)) == points)[:, stepped].all())

    def in_reach(self, actions: list[Action]) -> bool:
        return not any(map(self.jumps, actions))

    def together(self, actions: list[Action]) -> bool:
        """Whether all are within the largest change of each other, as a question's actions have to be."""
        space = self.state.settings.space
        points = space.points(actions)
        return bool(Region.whole(space).after(points).reaches(points).all())

    def jumps(self, action: Action) -> list[str]:
        """Each largest change that running the action next could exceed, in words."""
        space, region = self.state.settings.space, self.region
        point = space.points([action])
        reached = region.reaches_each(point)[0]
        return [
            f"{p.name} would change by {p.text(float(np.abs(region.anchors[:, i] - point[0, i]).max()))}, "
            f"more than its largest change of {p.text(float(space.max_change[i]))}"
            for i, p in enumerate(space)
            if not reached[i]
        ]
