import itertools
from xml.etree import ElementTree

import matplotlib
import numpy as np
import pytest
from matplotlib.backends.backend_agg import FigureCanvasAgg
from PIL import Image

import polar
from polar.report.findings import Findings
from polar.report.plots import PLOTS
from polar.report.style import encode

AWKWARD = [
    polar.Real("kp", 10, 1000, log=True),
    polar.Choice("$cost_{$", ["impedance control", "$\\frac$", "trajectory tracking", True]),
    polar.Real("ankle_push_off_torque_onset_timing", 40, 60, unit="% of gait cycle"),
    polar.Levels("stiffness", [0.4, 0.8, 1.1, 1.8], unit="N·m/rad"),
    polar.Real("tiny", 1e-9, 5e-9),
    polar.Real("narrow", 1000.001, 1000.002),
    polar.Integer("cadence", 64, 92, step=2),
    polar.Real("huge", 1e9, 3e9),
    polar.Choice("only", ["one"]),
    *(polar.Real(f"x{i}", -1, 1) for i in range(3)),
]


def key(figure):
    return [text.get_text() for legend in figure.legends for text in legend.get_texts()]


def marks(axes, marker):
    return [
        point for line in axes.lines if line.get_marker() == marker for point in line.get_xydata().tolist()
    ]


def assert_readable(figure):
    """No text is cut off or lies on other text."""
    renderer = FigureCanvasAgg(figure).get_renderer()
    figure.draw(renderer)
    texts = [*figure.texts, *(text for legend in figure.legends for text in legend.get_texts())]
    for axes in figure.axes:
        texts += [
            axes.xaxis.label,
            axes.yaxis.label,
            *axes.texts,
            *axes.get_xticklabels(),
            *axes.get_yticklabels(),
        ]
    boxes = [(text, text.get_window_extent(renderer)) for text in texts if text.get_text()]
    assert [text for text, box in boxes if not all(figure.bbox.contains(*at) for at in box.corners())] == []
    upright = [(text, box) for text, box in boxes if text.get_rotation() != 45]
    assert [
        (a, b) for (a, one), (b, other) in itertools.combinations(upright, 2) if one.overlaps(other)
    ] == []


@pytest.mark.parametrize(("size", "trials"), [(1, 4), (2, 0), (12, 5)])
def test_every_plot_is_readable(judged, size, trials):
    study = judged(polar.Space(AWKWARD[:size]), trials, lambda action: -abs(np.log10(action["kp"]) - 2))
    found = Findings.of(study)
    for plot in PLOTS.values():
        assert_readable(plot(found))


def test_axes_carry_names_units_and_scales():
    study = polar.Study(polar.Space(AWKWARD[:4]))
    figure = study.plot.effects(["kp", "stiffness", "$cost_{$"])
    assert [(axes.get_xlabel(), axes.get_xscale()) for axes in figure.axes[:2]] == [
        ("kp", "log"),
        ("stiffness (N·m/rad)", "linear"),
    ]
    assert {"$cost_{$", "$\\frac$"} <= set(ElementTree.fromstring(encode(figure, "svg")).itertext())


def test_the_landscape_marks_what_happened_where():
    space = polar.Space([polar.Real("a", 0, 1), polar.Real("b", 10, 20)], ["a + b < 20.5"])
    study = polar.Study(space, labels=["bad", "good"])
    good, bad, hoped, fell = ({"a": a, "b": b} for a, b in [(0.2, 12), (0.9, 11), (0.3, 13), (0.1, 19)])
    study.tell(polar.Rating(good, "good"), polar.Rating(bad, "bad"), polar.Suggestion(hoped, good))
    study.tell(polar.Failure(fell))
    figure = study.plot.landscape()
    axes = figure.axes[0]
    assert marks(axes, "o") == [[0.2, 12], [0.9, 11], [0.1, 19]]
    assert (marks(axes, "^"), marks(axes, "X")) == ([[0.3, 13]], [[0.1, 19]])
    assert marks(axes, "*") == [list(study.best().values())]
    assert {"avoided", "breaks a constraint"} <= set(key(figure))


def test_coverage_counts_the_trials(hill):
    (axes,) = hill.plot.coverage("b").axes
    values = [trial.action["b"] for trial in hill.trials]
    assert axes.patches[0].get_data().values[::2].tolist() == [values.count(b / 4) for b in range(5)]


def test_ratings_and_progress_follow_the_trials(hill):
    labels = hill.settings.labels
    given = [labels.index(answer.label) for answer in hill.answers if answer.kind == "rating"]
    assert marks(hill.plot.ratings().axes[0], "o") == [[i + 1, rank] for i, rank in enumerate(given)]
    best = hill.plot.progress("a").axes[0].lines[-1]
    assert best.get_xydata()[-1].tolist() == [24, hill.best()["a"]]


def test_time_counts_answers_when_they_go_back_to_old_trials():
    study = polar.Study(polar.Space([polar.Integer("n", 1, 4)]))
    for better, worse in [(1, 2), (3, 4), (1, 3), (2, 3), (1, 2)]:
        study.tell(polar.Preference({"n": better}, {"n": worse}))
    assert study.plot.predictions().axes[0].get_xlabel() == "answer"


def test_trials_from_before_the_bounds_were_narrowed_stay_in_view():
    study = polar.Study(polar.Space([polar.Real("a", 0, 1, step=0.1)]))
    study.tell(polar.Preference({"a": 0.2}, {"a": 1.0}))
    study.revise(polar.Space([polar.Real("a", 0, 0.5, step=0.1)]))
    for figure in (study.plot.effects(), study.plot.coverage()):
        assert figure.axes[0].get_xlim()[1] > 1


def test_people_are_drawn_side_by_side(hill, judged, tmp_path):
    judged(hill.space, 16, lambda action: -((action["a"] - 0.8) ** 2), path=tmp_path / "p2.polar").close()
    figure = hill.plot.people(tmp_path / "p2.polar", "a")
    assert key(figure)[:2] == ["person 1", "p2"]
    curves = [line.get_xydata() for line in figure.axes[0].lines if len(line.get_xdata()) > 2]
    assert [xy[xy[:, 1].argmax(), 0] for xy in curves] == pytest.approx([0.3, 0.8], abs=0.16)
    assert_readable(figure)
    with pytest.raises(polar.SettingsError, match="differ"):
        hill.plot.people([polar.Study(polar.Space(AWKWARD[:2]))])


def test_the_animation_has_a_frame_before_and_after_each_trial(judged, tmp_path):
    study = judged(polar.Space([polar.Real("a", 0, 1)]), 2, lambda action: -action["a"])
    study.plot.animation().save(tmp_path / "a.gif", writer="pillow")
    with Image.open(tmp_path / "a.gif") as gif:
        assert gif.n_frames == 3


@pytest.mark.parametrize(
    ("options", "cause"),
    [({"parameters": ["A"]}, "did you mean 'a'"), ({"view": "mean"}, "view"), ({"limits": (1, 0)}, "limits")],
)
def test_a_wrong_option_is_named(hill, options, cause):
    with pytest.raises(polar.SettingsError, match=cause):
        hill.plot.landscape(**options)


def test_figures_leave_the_users_settings_alone_and_suit_publishers(hill, tmp_path):
    before = dict(dict.items(matplotlib.rcParams))
    figure = hill.plot.importance()
    figure.savefig(tmp_path / "a.pdf")
    assert dict(dict.items(matplotlib.rcParams)) == before
    assert b"/Type3" not in (tmp_path / "a.pdf").read_bytes()
    assert figure._repr_png_().startswith(b"\x89PNG")
