from examples.barrier.task import BARRIER
from examples.tuning import tune

tune("barrier", BARRIER)
