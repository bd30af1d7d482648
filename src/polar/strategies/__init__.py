"""Which action to try next, and which is best."""

from polar.strategies.best import recommend
from polar.strategies.question import propose

__all__ = ["propose", "recommend"]
