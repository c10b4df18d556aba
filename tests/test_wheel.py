"""The package as a user gets it: in a new environment, away from the checkout."""

import subprocess
import sys
from importlib.metadata import version
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
pytestmark = pytest.mark.slow


def run(*command, cwd):
    subprocess.run(command, cwd=cwd, check=True)


def test_the_wheel_and_the_git_url_both_run_the_paper(tmp_path):
    run(sys.executable, "-m", "build", "--outdir", tmp_path, ROOT, cwd=tmp_path)
    (wheel,) = tmp_path.glob("*.whl")
    run(sys.executable, "-m", "twine", "check", "--strict", wheel, cwd=tmp_path)
    run(sys.executable, "-m", "venv", "env", cwd=tmp_path)
    pip, command = tmp_path / "env/bin/pip", tmp_path / "env/bin/sfl-lyrics"
    # Unlike `make test`, this takes the newest libraries. Only torch is held, for its size.
    run(pip, "install", "-q", f"torch=={version('torch').partition('+')[0]}", cwd=tmp_path)
    for name, source in {"wheel": wheel, "git": f"git+{ROOT.as_uri()}"}.items():
        run(pip, "install", "-q", source, cwd=tmp_path)
        run(command, "run", "--out", name, cwd=tmp_path)
        assert (tmp_path / name / "report.pdf").read_bytes().startswith(b"%PDF")
        run(pip, "uninstall", "-qy", "sfl-lyrics", cwd=tmp_path)
    installed = subprocess.check_output([pip, "freeze"], text=True).lower()
    assert "nbdev" not in installed
    assert "tensorflow" not in installed
