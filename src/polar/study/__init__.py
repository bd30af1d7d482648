"""Ask, tell, undo, best and validation. A study's state is a function of its log.

The maths is imported where it is first needed: SciPy takes longer to load than all the rest of `polar tell`.
"""

from polar.study.history import Entry, Question, Record, Trial
from polar.study.status import Status
from polar.study.study import Study
from polar.study.validation import Validation

__all__ = ["Entry", "Question", "Record", "Status", "Study", "Trial", "Validation"]
