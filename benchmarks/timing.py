"""Stopwatches for functions and for whole processes, and a place for their results."""

import os
import platform
import re
import subprocess
import sys
import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from statistics import median
from tempfile import TemporaryFile
from typing import Any, NamedTuple

import psutil

ROOT = Path(__file__).parents[1]
CLI = Path(sys.executable).with_name("sfl-lyrics")


class Timing(NamedTuple):
    seconds: float
    gigabytes: float  # the peak of the process and its children together
    output: str


def seconds(function: Callable[[], Any]) -> float:
    """Return how long one call takes."""
    start = time.perf_counter()
    function()
    return time.perf_counter() - start


def interleaved(
    rivals: dict[str, Callable[[], Any]],
    rounds: int = 3,
    warm_up: Callable[[str], Any] = lambda name: None,
) -> dict[str, float]:
    """Call the rivals in turn, `rounds` times over, and return the median seconds of each.

    `warm_up` is given a rival's name before each of its turns, and is not timed.
    """
    times: dict[str, list[float]] = {name: [] for name in rivals}
    for name in list(rivals) * rounds:
        warm_up(name)
        times[name].append(seconds(rivals[name]))
    return {name: median(taken) for name, taken in times.items()}


def process(*command: Any, **environment: Any) -> Timing:
    """Run a command to its end, with more environment variables."""
    variables, peak = os.environ | {k: str(v) for k, v in environment.items()}, 0
    with TemporaryFile("w+") as output, TemporaryFile("w+") as errors:
        start = time.perf_counter()
        child = subprocess.Popen(
            [str(part) for part in command], env=variables, stdout=output, stderr=errors, cwd=ROOT
        )
        while child.poll() is None:
            with suppress(psutil.Error):
                parent = psutil.Process(child.pid)
                family = [parent, *parent.children(recursive=True)]
                peak = max(peak, sum(member.memory_info().rss for member in family))
            with suppress(subprocess.TimeoutExpired):
                child.wait(timeout=0.25)
        took = time.perf_counter() - start
        output.seek(0)
        errors.seek(0)
        if child.returncode:
            raise RuntimeError(f"{command} failed:\n{errors.read()[-2000:]}")
        return Timing(took, peak / 1e9, output.read())


HEADER = ["what", "time", "peer", "its time", "times as fast"]


def shown(took: float) -> str:
    """Write a time in seconds, or in milliseconds if it is short."""
    if took < 0.1:
        return f"{1000 * took:.1f} ms"
    return f"{took:,.{0 if took > 20 else 1 if took > 2 else 2}f} s"


def versus(what: str, ours: float, peer: str, theirs: float) -> list[str]:
    """Return a row that goes under `HEADER`."""
    return [what, shown(ours), peer, shown(theirs), f"{theirs / ours:.{2 - (theirs > ours)}f}"]


def hardware() -> str:
    """Describe this machine."""
    name, info = platform.processor(), ""
    with suppress(OSError, IndexError):
        info = Path("/proc/cpuinfo").read_text()
        name = re.findall(r"model name\s*: (.*)", info)[0]
    return f"{name}{' with bfloat16' * ('_bf16' in info)}, {os.cpu_count()} cores"


def publish(page: str, name: str, rows: list[list[str]], note: str = "") -> None:
    """Put a table between the marks `<!-- name -->` and `<!-- end -->` of a page in docs/."""
    lines = [f"| {' | '.join(row)} |" for row in (rows[0], ["---"] * len(rows[0]), *rows[1:])]
    table = "\n".join([*lines, "", f"{note} CPU: {hardware()}.".strip()])
    print(table, flush=True)
    path = ROOT / "docs" / page
    before, rest = path.read_text().split(mark := f"<!-- {name} -->\n")
    path.write_text(f"{before}{mark}{table}\n\n{rest[rest.index('<!-- end -->') :]}")
