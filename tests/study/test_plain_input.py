"""What a newcomer hands over by mistake, or straight from NumPy."""

import numpy as np
import pytest

import polar
from polar.study.wording import Wording

SPACE = polar.Space([polar.Real("x", 0.08, 0.18, step=0.01)])
A, B = {"x": 0.1}, {"x": 0.18}


def modes(options):
    return polar.Space([polar.Choice("mode", list(options))])


def test_a_float32_is_the_action_that_it_was_rounded_from():
    study = polar.Study(SPACE)
    study.tell(polar.Preference({"x": np.float32(0.1)}, {"x": np.float32(0.18)}))
    assert study.answers == [polar.Preference(A, B)]


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda study: study.tell(question=study.question), "a question's id"),
        (lambda study: study.question.rivals(9), "not part of this question"),
        (lambda study: study.add([A]), "a list of Entry"),
        (lambda study: study.add([polar.Entry(A, polar.Failure(A))]), "should be a list"),
        (lambda study: study.strike(1), "no answer yet"),
        (lambda _: polar.Study.open("~no-such-user.polar"), "does not exist"),
        (lambda _: polar.Study(SPACE, path="a\0b"), "expected a path"),
        (
            lambda _: polar.Study(modes("abc"), earlier=[polar.Study(modes("ab"))]),
            r"lacks the options \['c'\]",
        ),
        (lambda _: polar.Study(SPACE, feedback="preference"), "feedback should be a list"),
    ],
)
def test_a_mistake_names_its_cause_and_changes_nothing(call, cause):
    study = polar.Study(SPACE)
    asked = study.ask()
    with pytest.raises(polar.PolarError, match=cause):
        call(study)
    assert study.revision == asked.id


def test_an_action_that_ran_twice_is_called_by_the_trial_that_was_meant():
    study = polar.Study(SPACE)
    study.propose(A)
    study.tell()
    study.propose(A)
    study.skip()
    for action in (B, A):
        study.propose(action)
        study.tell(polar.Preference(A, B))
    wording = Wording(study.trials, SPACE)
    said = [wording.words(record) for record in study.records]
    assert said == ["trial 1 was better than trial 3", "trial 4 was better than trial 3"]
