"""Writing a study's plots to files."""

from collections.abc import Sequence
from inspect import signature
from pathlib import Path
from typing import Any

from polar.errors import FileError, SettingsError, unknown
from polar.formats.atomic import write_atomic
from polar.report import style
from polar.report.findings import Findings
from polar.report.plots import PLOTS
from polar.report.plots.animation import frames, gif
from polar.report.plots.common import columns_of
from polar.report.plots.people import people
from polar.study import Study

_MAKERS: dict[str, Any] = PLOTS | {"people": people, "animation": frames}


def write_plots(
    study: Study,
    names: Sequence[str],
    out: Path,
    *,
    kind: str | None = None,
    dpi: float | None = None,
    others: Sequence[Path] = (),
    **options: Any,
) -> list[Path]:
    """Writes one plot to `out` if it has an ending, and otherwise each into that folder.

    Each plot takes those of the `options` that it knows.
    """
    single = bool(out.suffix) and not out.is_dir()
    usual = [name for name in PLOTS if name != "ratings" or study.settings.labels]
    if others or single:
        usual = ["people" if others else "animation" if out.suffix.lower() == ".gif" else "effects"]
    paths = _paths(list(dict.fromkeys(names or usual)), out, single, kind)
    if bool(others) != ("people" in paths):
        raise SettingsError("the plot 'people' and other people's studies (--with) go together")
    found, resolution = Findings.of(study), {"dpi": dpi} if dpi else {}
    columns_of(found, options.get("parameters"))  # refuses a wrong name before anything is written
    for name, path in paths.items():
        known = signature(_MAKERS[name]).parameters
        taken = {key: value for key, value in (options | resolution).items() if key in known}
        made = _MAKERS[name]([study, *others] if name == "people" else found, **taken)
        data = gif(made) if name == "animation" else style.encode(made, style.file_format(path), **resolution)
        if not single:
            _make_folder(out)
        write_atomic(path, data)
    return list(paths.values())


def _paths(names: list[str], out: Path, single: bool, kind: str | None) -> dict[str, Path]:
    if kind not in (None, *style.FORMATS):
        raise SettingsError(unknown("format", kind, style.FORMATS))
    if single and len(names) > 1:
        raise SettingsError(f"{out} can hold one plot; give a folder for {len(names)}")
    if single and kind and out.suffix.lower() != f".{kind}":
        raise SettingsError(f"{out} does not end in .{kind}")
    paths = {}
    for name in names:
        if name not in _MAKERS:
            raise SettingsError(unknown("plot", name, _MAKERS))
        formats = ("gif",) if name == "animation" else style.FORMATS
        paths[name] = out if single else out / f"{name}.{kind if kind in formats else formats[0]}"
        style.file_format(paths[name], formats)
    return paths


def _make_folder(path: Path) -> None:
    try:
        path.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise FileError(f"cannot make the folder {path}: {error.strerror}") from None
