"""Whether each added kind of feedback speeds learning."""

from itertools import combinations

from matplotlib.figure import Figure

from benchmarks.paper.conditions import Lab
from polar.cli.common import table
from polar.report.comparison import draw
from polar.report.style import COLOURS, StyledFigure, styled
from polar.simulation import compare

KINDS = ("preference", "suggestion", "rating")
MIXES = [mix for size in (1, 2, 3) for mix in combinations(KINDS, size)]
DEFAULT_MIXES = [("preference",), ("preference", "rating"), KINDS]
EXPERIMENTS = [
    ("hartmann6", "optimal_action_error", "linecospar", "optimize", 'Hartmann 6: LineCoSpar and "optimize"'),
    ("hartmann3", "label_error", "roial", "map", 'Hartmann 3: ROIAL and "map"'),
]


def figure(lab: Lab) -> Figure:
    with styled():
        picture = StyledFigure(figsize=(10, 4.6), layout="constrained")
        for axes, (utility, metric, theirs, ours, title) in zip(
            picture.subplots(1, 2), EXPERIMENTS, strict=True
        ):
            rows = [[f"{metric} on {utility}", f"trial {(lab.trials + 1) // 2}", f"trial {lab.trials}"]]
            for strategy, mixes, whose, dashes in (
                (theirs, MIXES, "paper", "-"),
                (ours, DEFAULT_MIXES, "default", "--"),
            ):
                results = compare(
                    utility, vary={"feedback": mixes}, seeds=lab.seeds, jobs=lab.jobs,
                    out=lab.folder(strategy) / utility, **lab.options(utility, strategy),
                )  # fmt: skip
                for mix, curves in zip(mixes, results.curves.values(), strict=True):
                    draw(
                        axes, curves, metric, f"{whose}: {curves.setting}", COLOURS[MIXES.index(mix)], dashes
                    )
                    mean, error = curves.mean[metric], curves.standard_error[metric]
                    cells = [f"{mean[i]:.2f} ± {error[i]:.2f}" for i in ((lab.trials - 1) // 2, -1)]
                    rows.append([f"{strategy}: {curves.setting}", *cells])
            axes.set(title=title, ylim=(0, None))
            print(table(rows, indent=""), end="\n\n")
        picture.legend(*axes.get_legend_handles_labels(), loc="outside lower center", ncols=4)
    return picture
