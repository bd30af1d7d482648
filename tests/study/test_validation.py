import pytest
from scipy.stats import binomtest

import polar
from polar import Failure, Preference, Ranking, Rating, Tie

SPACE = polar.Space([polar.Integer("x", 0, 20)])


def learnt(**options):
    study = polar.Study(SPACE, **{"seed": 0} | options)
    study.tell(Ranking([{"x": x} for x in (12, 15, 8, 19, 4, 0)]))
    return study


def finish(study, judge):
    pairs = []
    while study.validating:
        question = study.ask()
        pairs += [(*question.remembered, *question.actions)] if question.remembered else []
        study.tell(*([judge(*pairs[-1])] if question.remembered else []))
    return pairs


def test_scores_the_best_action_without_touching_the_fit():
    study = learnt(start={"x": 0})
    best, answers = study.best(), study.answers
    study.validate(6)

    def judge(first, second):
        other = second if first == best else first
        return Tie(first, second) if other == {"x": 0} else Preference(best, other)

    pairs = finish(study, judge)
    (result,) = study.validations
    assert sorted(pair.index(best) for pair in pairs) == [0, 0, 0, 1, 1, 1]
    assert (result.against_start.ties, result.against_random.wins, result.overall.losses) == (2, 4, 0)
    assert result.overall.interval == pytest.approx(tuple(binomtest(4, 6).proportion_ci(method="exact")))
    assert (study.answers, study.best()) == (answers, best)


def test_the_order_depends_on_the_seed():
    leads = set()
    for seed in range(8):
        study = learnt(seed=seed)
        best = study.validate(1).best
        leads.add(study.ask().actions == (best,))
    assert leads == {True, False}


def test_a_map_gets_a_confusion_table():
    labels = ["bad", "ok", "good"]
    study = learnt(strategy="map", labels=labels)
    study.tell(Rating({"x": 12}, "good"), Rating({"x": 0}, "bad"))
    study.validate(5)
    expected = [[0] * 3 for _ in labels]
    while study.validating:
        (action,) = study.ask().actions
        expected[labels.index(study.predict(action).labels[0])][1] += 1
        study.tell(Rating(action, "ok"))
    assert study.validations[0].confusion == expected
    assert sum(map(sum, expected)) == 5


@pytest.mark.parametrize("interruption", ["skip", "pause", "failure"])
def test_a_broken_pair_is_not_compared(interruption):
    study = learnt()
    study.validate(1)
    (first,) = study.ask().actions
    if interruption == "skip":
        study.skip()
    elif interruption == "failure":
        study.tell(Failure(first))
        assert study.answers[-1] == Failure(first)
    else:
        study.tell()
        study.pause()
    assert study.ask().purpose != "validate"
    assert study.validations[0].remaining == 0


def test_amending_and_undoing_change_the_score():
    study = learnt()
    best = study.validate(1).best
    ((first, second),) = finish(study, Tie)
    study.amend(2, Preference(second if first == best else first, best))
    assert (study.validations[0].overall.losses, len(study.answers)) == (1, 1)
    for _ in range(4):
        study.undo()
    assert (study.validations, study.validating) == ([], False)
