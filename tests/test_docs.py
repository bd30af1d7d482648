"""Runs each page's `python` and `sh` blocks in order, in an empty folder.

A `toml` block whose first line is `# NAME.toml` is written to that file. Python blocks share their names.
"""

import os
import re
import subprocess
import sys
import sysconfig
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
BLOCK = re.compile(r"^```(\w*)\n(.*?)^```$", re.MULTILINE | re.DOTALL)
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def steps(page):
    """Each block as a line of Python."""
    text = page.read_text(encoding="utf-8")
    for block in BLOCK.finditer(text):
        language, code = block.groups()
        if language == "python":
            padded = "\n" * text.count("\n", 0, block.start(2)) + code  # so that errors give the page's line
            yield f"exec(compile({padded!r}, {str(page)!r}, 'exec'), names)"
        elif language == "sh":
            yield f"subprocess.run(['bash', '-exo', 'pipefail', '-c', {code!r}], check=True)"
        elif language == "toml" and (name := re.match(r"# (\S+\.toml)\n", code)):
            yield f"pathlib.Path({name[1]!r}).write_text({code!r}, encoding='utf-8')"


@pytest.mark.parametrize("page", [page for page in PAGES if any(steps(page))], ids=lambda page: page.name)
def test_examples_run(page, tmp_path):
    script = "\n".join(["import pathlib, subprocess", "names = {'__name__': '__main__'}", *steps(page)])
    path = os.pathsep.join([sysconfig.get_path("scripts"), os.environ["PATH"]])
    done = subprocess.run(
        [sys.executable, "-c", script],
        cwd=tmp_path, env=os.environ | {"PATH": path}, input="", capture_output=True, text=True, timeout=600,
    )  # fmt: skip
    assert done.returncode == 0, done.stdout[-2000:] + done.stderr[-4000:]


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    prose = BLOCK.sub("", page.read_text(encoding="utf-8"))
    targets = re.findall(r"\]\((?!\w+:)([^)#\s]+)[^)]*\)", prose)
    assert [target for target in targets if not (page.parent / target).exists()] == []
