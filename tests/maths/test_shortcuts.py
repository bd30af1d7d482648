"""What is done for speed changes no result, and leaves the process as it was."""

import threading

import numpy as np
import pytest
from threadpoolctl import threadpool_info, threadpool_limits

import polar
import polar.study  # loads every BLAS
from polar.arrays import one_thread
from polar.model import Learner


def blas_threads():
    return {pool["num_threads"] for pool in threadpool_info() if pool["user_api"] == "blas"}


def test_the_thread_limit_lasts_until_the_last_of_overlapping_threads_leaves():
    entered, first_left, seen = threading.Event(), threading.Event(), []

    def second():
        with one_thread():
            entered.set()
            first_left.wait()
            seen.append(blas_threads())

    original, thread = threadpool_limits(2, "blas"), threading.Thread(target=second)
    with one_thread():
        thread.start()
        entered.wait()
    first_left.set()
    thread.join()
    seen.append(blas_threads())
    with original:  # puts back what the tests began with
        assert seen == [{1}, {2}]


@pytest.mark.parametrize("strategy", ["optimize", "linecospar"])
def test_a_posterior_is_the_same_whatever_was_fitted_before(strategy):
    space = polar.Space([polar.Real("x", 0, 1, step=0.1), polar.Choice("mode", ["walk", "trot"])])
    a, b, c, d = space.actions(space.grid()[[0, 7, 12, 21]])
    first = [polar.Preference(b, a), polar.Rating(b, "good")]
    histories = [
        first,
        [*first, polar.Failure(d)],
        [*first, polar.Failure(d), polar.Ranking([c, b, a])],
        [*first, polar.Tie(c, d)],  # changes what the earlier preference means
        [polar.Preference(a, b), *first[1:], polar.Tie(c, d)],
        [],
    ]
    settings, used = polar.Settings(space, labels=["bad", "good"], strategy=strategy), Learner()
    for answers in histories:
        found, expected = (one.fit(settings, answers).moments(space.grid()) for one in (used, Learner()))
        np.testing.assert_allclose(found, expected, rtol=0, atol=1e-12)
