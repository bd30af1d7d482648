from examples.tuning import tune
from examples.walking.task import WALKING

tune("walking", WALKING)
