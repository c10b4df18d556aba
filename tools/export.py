"""Export the notebooks to sfl_lyrics/, or with --check say whether that would change anything.

nbdev leaves a module in place when its notebook is gone, so this exports into an empty copy of the
project and compares.
"""

import shutil
import subprocess
import sys
import sysconfig
from pathlib import Path
from tempfile import TemporaryDirectory


def modules(project: Path) -> dict[Path, str]:
    """Return the contents of each module in a project, by its relative path."""
    paths = (project / "sfl_lyrics").rglob("*.py")
    return {path.relative_to(project): path.read_text("utf-8") for path in paths}


def exported(project: Path) -> dict[Path, str]:
    """Return the modules that the project's notebooks give."""
    with TemporaryDirectory() as folder:
        shutil.copytree(project / "nbs", Path(folder, "nbs"))
        shutil.copy(project / "pyproject.toml", folder)
        nbdev = Path(sysconfig.get_path("scripts"), "nbdev-export")
        subprocess.run([nbdev], cwd=folder, check=True)
        return modules(Path(folder))


def main(project: Path, *, check: bool) -> int:
    """Bring the modules up to date, or with `check` only name those that are not."""
    old, new = modules(project), exported(project)
    stale = sorted(path for path in old.keys() | new.keys() if old.get(path) != new.get(path))
    for path in stale:
        if check:
            print(f"{path} differs from the notebooks. Run: make export")
        elif path in new:
            (project / path).parent.mkdir(parents=True, exist_ok=True)
            (project / path).write_text(new[path], "utf-8", newline="\n")
        else:
            (project / path).unlink()
    return int(check and bool(stale))


if __name__ == "__main__":
    sys.exit(main(Path.cwd(), check="--check" in sys.argv))
