"""The shape of the project: notebooks, layers of imports, and what a start costs."""

import ast
import json
import os
import re
import shutil
import subprocess
import sys
from importlib.util import resolve_name
from itertools import pairwise
from pathlib import Path

import pytest
from papermill import inspect_notebook

import sfl_lyrics
from sfl_lyrics.cli import main
from sfl_lyrics.experiments.parameters import PARAMETERS

ROOT = Path(__file__).parents[1]
SHARED = [
    "errors",
    "settings",
    "parallel",
    "storage",
    "corpus",
    "features",
    "embedding",
    "plotting",
]
METHOD = ["clustering", "evaluation", "models"]
PAPER_ONLY = ["experiments", "reporting"]
LAYERS = [*SHARED, *METHOD, *PAPER_ONLY, "catalogue", "commands", "cli"]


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
        assert b"site-packages" not in path.read_bytes(), path  # a stored warning or traceback
        assert max(text.count("\n") for _, text in cells) < 99, path
        for (kind, text), (following, _) in pairwise(cells):
            ends_in_heading = kind == "markdown" and text.splitlines()[-1].startswith("##")
            assert not (ends_in_heading and following == "code"), path


def modules():
    package = ROOT / "sfl_lyrics"
    return {
        path: path.relative_to(package).with_suffix("").parts for path in package.rglob("[!_]*.py")
    }


def layers_imported(path, parts):
    for node in ast.walk(ast.parse(path.read_bytes())):
        names = [alias.name for alias in node.names] if isinstance(node, ast.Import) else []
        if isinstance(node, ast.ImportFrom):
            package = ".".join(["sfl_lyrics", *parts[:-1]])
            names = [resolve_name("." * node.level + (node.module or ""), package)]
        yield from (name.split(".")[1] for name in names if name.startswith("sfl_lyrics."))


def test_imports_run_one_way_and_the_catalogue_takes_only_the_papers_method():
    for path, parts in modules().items():
        allowed = set(LAYERS[: LAYERS.index(parts[0]) + 1])
        if parts[0] == "catalogue":
            allowed -= set(PAPER_ONLY)
        assert set(layers_imported(path, parts)) <= allowed, path


def test_each_module_has_a_name_of_its_own_and_a_notebook_of_that_name():
    names = [parts[-1] for parts in modules().values()]
    assert sorted(names) == sorted(set(names))
    sources = {
        tuple(
            re.sub(r"^\d+_", "", part)
            for part in path.relative_to(ROOT / "nbs").with_suffix("").parts
        )
        for path in notebooks("nbs")
    }
    assert set(modules().values()) <= sources


def test_the_sync_check_finds_an_edited_and_an_orphaned_module(tmp_path):
    (tmp_path / "nbs").mkdir()
    shutil.copy(ROOT / "nbs/00_errors.ipynb", tmp_path / "nbs")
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


def test_redirected_output_takes_any_script(tmp_path):
    script = (
        "import sfl_lyrics.cli as c; c.main = lambda: print('\\ud2b8\\ub85c\\ud2b8'); c.program()"
    )
    legacy = os.environ | {"PYTHONIOENCODING": "cp1252"}
    assert (
        subprocess.check_output([sys.executable, "-c", script], env=legacy).decode().strip()
        == "트로트"
    )


def test_a_library_that_is_not_installed_is_one_message(monkeypatch, tmp_path, capsys):
    monkeypatch.setitem(sys.modules, "sfl_lyrics.commands.features", None)
    assert main(["features", "demo", "--out", str(tmp_path / "out.csv")]) == 2
    assert "docs/install.md" in capsys.readouterr().err
