"""Run every check, on any system: ruff, mypy, the export, the notebooks and pytest.

Arguments go to pytest, so `python tools/check.py -m ""` includes the slow tests.
"""

import os
import subprocess
import sys
import sysconfig
from pathlib import Path

SCRIPTS = Path(sysconfig.get_path("scripts"))
# Two processes of one thread each are faster here than one process with two.
ENVIRONMENT = os.environ | {
    "PATH": f"{SCRIPTS}{os.pathsep}{os.environ['PATH']}",
    "SFL_LYRICS_CACHE": str(Path(sys.prefix, "cache")),
    "OMP_NUM_THREADS": "1",
    "PYTHONUTF8": "1",
}
STEPS = [
    [SCRIPTS / "ruff", "check", "."],
    [SCRIPTS / "ruff", "format", "--check", "."],
    [sys.executable, "tools/export.py", "--check"],
    [SCRIPTS / "mypy"],
    [SCRIPTS / "nbdev-test", "--n-workers", "2"],
    [SCRIPTS / "pytest", "-q", "-n", "2", "--dist", "loadfile", *sys.argv[1:]],
]

if __name__ == "__main__":
    for step in STEPS:
        print(Path(step[0]).name, *step[1:], flush=True)
        if status := subprocess.run(step, env=ENVIRONMENT).returncode:
            sys.exit(status)
