"""Tune a robot's parameters from a person's preferences, suggestions and ratings."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

__version__ = "0.1.0"

if TYPE_CHECKING:
    from polar.errors import *  # noqa: F403
    from polar.feedback import *  # noqa: F403
    from polar.model import Prediction as Prediction
    from polar.settings import *  # noqa: F403
    from polar.space import *  # noqa: F403
    from polar.study import *  # noqa: F403

# Names load on first use, so that `polar --help` does not wait for NumPy.
_PUBLIC = {
    "errors": "PolarError SettingsError AnswerError StateError StaleQuestionError NothingLeftError "
    "SafetyError FitError FileError LimitError",
    "space": "Action Space Real Integer Levels Choice",
    "feedback": "Answer Preference Suggestion Rating Tie Ranking Failure",
    "settings": "Model Settings",
    "study": "Study Question Trial Record Entry Status Validation",
    "model": "Prediction",
}
_HOMES = {name: module for module, names in _PUBLIC.items() for name in names.split()}

if not TYPE_CHECKING:
    __all__ = list(_HOMES)

    def __getattr__(name: str) -> Any:
        if name not in _HOMES:
            raise AttributeError(f"module 'polar' has no attribute {name!r}")
        globals()[name] = getattr(import_module(f"polar.{_HOMES[name]}"), name)
        return globals()[name]

    def __dir__() -> list[str]:
        return [*_HOMES, "__version__"]
