"""Time the stages of `run` that follow embedding, on generated embeddings.

python -m benchmarks.scale [ROWS...]
"""

import json
import sys
from functools import cached_property
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np
import pandas as pd

from benchmarks.timing import process
from sfl_lyrics.commands.paper import Paper
from sfl_lyrics.experiments.study import Study
from sfl_lyrics.storage.cache import STAGE_SECONDS

SHARES = [0.5, 0.2, 0.1, 0.08, 0.06, 0.04, 0.02]


def generated(n: int) -> type[Study]:
    """Return a study of `n` synthetic songs: seven clouds, each in 30 of 384 dimensions."""

    class Generated(Study):
        @cached_property
        def _read(self) -> dict[str, Any]:
            songs = pd.DataFrame(np.random.default_rng(1).random((n, 4)), columns=self.features)
            songs = songs.assign(
                row=songs.index, duplicate_group=songs.index, detected_language="und"
            )
            return {"songs": songs.assign(lyrics=songs.index.astype(str)), "summary": "Synthetic."}

        @cached_property
        def embeddings(self) -> np.ndarray:
            rng = np.random.default_rng(0)
            points, cloud = rng.standard_normal((n, 384), np.float32), rng.choice(7, n, p=SHARES)
            for k in range(7):
                rows = np.flatnonzero(cloud == k)
                spread = rng.standard_normal((len(rows), 30), np.float32) @ rng.normal(
                    0, 0.2, (30, 384)
                ).astype("f")
                points[rows] += spread + rng.standard_normal(384, np.float32)
            points /= np.sqrt(np.einsum("ij,ij->i", points, points))[:, None]
            return points

    return Generated


def one(n: int, out: str) -> None:
    Paper.kind = generated(n)
    Paper("demo", out, None, None, "plot.corpus_name=generated embeddings").report()
    print(json.dumps(STAGE_SECONDS))


def main(sizes: list[int]) -> None:
    for n in sizes:
        with TemporaryDirectory() as folder:
            command = sys.executable, "-m", "benchmarks.scale", "--one", n, Path(folder, "out")
            done = process(*command, SFL_LYRICS_CACHE=folder)
        print(f"{n:,} synthetic songs: {done.seconds:.0f} s, {done.gigabytes:.1f} GB at the peak")
        print(f"Seconds by stage: {done.output}")


if __name__ == "__main__":
    if sys.argv[1:2] == ["--one"]:
        one(int(sys.argv[2]), sys.argv[3])
    else:
        main([int(n) for n in sys.argv[1:]] or [100_000])
