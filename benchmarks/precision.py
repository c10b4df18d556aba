"""How far the precision changes the paper's target, beside how far a seed does.

python -m benchmarks.precision [DATA...]
"""

import sys
from itertools import combinations

import numpy as np
from sklearn.metrics import adjusted_rand_score

from benchmarks.timing import publish
from sfl_lyrics import embed
from sfl_lyrics.experiments.clusters import Clustering
from sfl_lyrics.experiments.study import Study
from sfl_lyrics.settings import load_settings

SEEDS = range(3)


def agreement(pairs: list[tuple[np.ndarray, np.ndarray]]) -> str:
    same = [np.mean((a == 0) == (b == 0)) for a, b in pairs]
    rand = np.mean([adjusted_rand_score(a, b) for a, b in pairs])
    return f"{np.mean(same):.1%} ({min(same):.1%} to {max(same):.1%}); {rand:.2f}"


def main(data: list[str]) -> None:
    settings = load_settings()
    songs = Study(data, settings).songs
    largest = songs.detected_language.mode()[0]
    rows = [["songs", "float32, another seed", "bfloat16, same seed", "int8, same seed"]]
    for name, part in {"all": songs, largest: songs[songs.detected_language == largest]}.items():
        labels = {
            precision: [
                Clustering(
                    embed(part.lyrics, precision=precision), part.lyrics, settings, seed
                ).labels
                for seed in SEEDS
            ]
            for precision in ("float32", "bfloat16", "int8")
        }
        exact = labels.pop("float32")
        others = [list(zip(exact, found, strict=True)) for found in labels.values()]
        rows.append(
            [f"{name}, {len(part):,}", *map(agreement, [list(combinations(exact, 2)), *others])]
        )
    note = "Songs with the same class as in float32, as the mean and range of three pairs of runs; "
    publish("method.md", "precision", rows, note + "then the clusters' adjusted Rand index.")


if __name__ == "__main__":
    main(sys.argv[1:] or ["reference"])
