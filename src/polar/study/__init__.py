"""Ask, tell, undo, best and validation. A study's state is a function of its log."""

from polar.model import Prediction
from polar.study.history import Entry, Question, Record, Trial
from polar.study.status import Status
from polar.study.study import Study
from polar.study.validation import Validation

__all__ = ["Entry", "Prediction", "Question", "Record", "Status", "Study", "Trial", "Validation"]
