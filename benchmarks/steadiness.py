"""How far the target of a corpus depends on the seed, and on which songs it holds.

python -m benchmarks.steadiness eurovision musicmood songs.parquet

Each argument is one corpus, and gives one row of the table in docs/method.md.
"""

import sys

import numpy as np

from sfl_lyrics.clustering.target import least_kappa
from sfl_lyrics.experiments.clusters import Clustering
from sfl_lyrics.experiments.study import Study
from sfl_lyrics.settings import load_settings

SEEDS = range(5)
HEADER = (
    "| corpus | songs | HDBSCAN's largest cluster | its kappa between seeds | clusters that recur "
    "| rule | class 0 | target's kappa between seeds | and without a fifth of the songs |"
)


def without_a_fifth(whole: Clustering, seed: int) -> float:
    """Return the kappa of the target of `whole` with that of 80% of its songs, by the same rule."""
    rows = np.flatnonzero(np.random.default_rng(seed).random(len(whole.labels)) < 0.8)
    settings = load_settings(overrides=[f"target.rule={whole.rule}"])
    part = Clustering(whole.embeddings[rows], np.asarray(whole.texts)[rows], settings, seed)
    return abs(least_kappa([whole.labels[rows], part.labels]))  # equal halves may swap names


def measure(data: str) -> str:
    """Return the row of the corpus `data`. Each kappa is the lowest that was found."""
    study = Study([data], load_settings())
    runs = [Clustering(study.embeddings, study.songs.lyrics, study.settings, s) for s in SEEDS]
    shares, facts = [np.mean(run.hdbscan_labels == 0) for run in runs], runs[0].facts()
    cells = [
        data,
        f"{len(study.songs):,}",
        f"{min(shares):.0%} to {max(shares):.0%}",
        f"{least_kappa([run.hdbscan_labels for run in runs]):.2f}",
        str(facts["recurring"]),
        ", ".join(sorted({run.rule for run in runs})),
        f"{facts['class_0_share']:.0%}",
        f"{least_kappa([run.labels for run in runs]):.2f}",
        f"{min(without_a_fifth(runs[0], seed) for seed in range(3)):.2f}",
    ]
    return f"| {' | '.join(cells)} |"


if __name__ == "__main__":
    print(HEADER, "|---" * HEADER.count("| ") + "|", sep="\n")
    for corpus in sys.argv[1:]:
        print(measure(corpus), flush=True)
