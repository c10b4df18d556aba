"""The shape of the project: notebooks, layers of imports, and what a start costs."""

import ast
import json
import shutil
import subprocess
import sys
from importlib.util import resolve_name
from itertools import pairwise
from pathlib import Path

import pytest
from papermill import inspect_notebook

import sfl_lyrics
from sfl_lyrics.experiments.inputs import PARAMETERS

ROOT = Path(__file__).parents[1]
LAYERS = [
    *("errors", "settings", "storage", "corpus", "features", "clustering", "evaluation"),
    *("models", "experiments", "reporting", "commands", "cli"),
]


def notebooks(folder):
    return sorted(p for p in (ROOT / folder).rglob("*.ipynb") if "checkpoint" not in p.name)


@pytest.mark.parametrize("path", notebooks("paper"), ids=lambda path: path.stem)
def test_paper_notebooks_keep_their_parameters(path):
    assert tuple(inspect_notebook(str(path))) == PARAMETERS


def test_notebooks_read_well():
    for path in notebooks("nbs") + notebooks("paper"):
        cells = [
            (c["cell_type"], "".join(c["source"])) for c in json.loads(path.read_bytes())["cells"]
        ]
        assert cells[0][1].startswith("# "), path
        assert max(text.count("\n") for _, text in cells) < 99, path
        for (kind, text), (following, _) in pairwise(cells):
            ends_in_heading = kind == "markdown" and text.splitlines()[-1].startswith("##")
            assert not (ends_in_heading and following == "code"), path


def test_imports_run_one_way():
    for path in (ROOT / "sfl_lyrics").rglob("[!_]*.py"):
        parts = path.relative_to(ROOT).with_suffix("").parts
        for node in ast.walk(ast.parse(path.read_bytes())):
            if isinstance(node, ast.ImportFrom):
                name = resolve_name("." * node.level + (node.module or ""), ".".join(parts[:-1]))
                if name.startswith("sfl_lyrics."):
                    assert LAYERS.index(name.split(".")[1]) <= LAYERS.index(parts[1]), (path, name)


def test_the_sync_check_finds_an_edited_and_an_orphaned_module(tmp_path):
    (tmp_path / "nbs").mkdir()
    shutil.copy(ROOT / "nbs/01_errors.ipynb", tmp_path / "nbs")
    shutil.copy(ROOT / "pyproject.toml", tmp_path)

    def export(*options):
        command = [sys.executable, ROOT / "tools/export.py", *options]
        return subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)

    assert export().returncode == export("--check").returncode == 0
    for name in ("errors.py", "orphan.py"):
        with (tmp_path / "sfl_lyrics" / name).open("a") as file:
            file.write("LIMIT = 3\n")
    done = export("--check")
    assert done.returncode == 1
    assert "errors.py" in done.stdout
    assert "orphan.py" in done.stdout


def test_every_public_name_loads():
    assert all(getattr(sfl_lyrics, name).__name__ == name for name in sfl_lyrics.__all__)
    assert set(dir(sfl_lyrics)) == {*sfl_lyrics.__all__, "__version__"}


def test_help_imports_nothing_heavy():
    script = "import sys, sfl_lyrics.cli as c; c.main([]); sys.exit('numpy' in sys.modules)"
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True)
    assert done.returncode == 0
    assert "audit" in done.stdout
