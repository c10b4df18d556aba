"""Build the notebooks as a site in _docs/, with paper/run.ipynb as one of its pages."""

import shutil
import subprocess
import sys
from pathlib import Path

STAGED, SITE = Path("_proc"), Path("_docs")

if __name__ == "__main__":
    if not shutil.which("quarto"):
        sys.exit("This needs Quarto: https://quarto.org")
    subprocess.run(["nbdev-proc-nbs"], check=True)
    shutil.copy("paper/run.ipynb", STAGED)
    for page in STAGED.rglob("*.ipynb"):
        text = page.read_text("utf-8").replace("../paper/run.ipynb", "run.ipynb")
        page.write_text(text.replace("](../nbs/", "]("), "utf-8")
    subprocess.run(["quarto", "render", "--no-execute"], cwd=STAGED, check=True)
    shutil.rmtree(SITE, ignore_errors=True)
    shutil.move(STAGED / SITE, SITE)
