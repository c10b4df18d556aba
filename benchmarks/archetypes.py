"""Stability and topic coherence of the archetypes, beside k-means and BERTopic.

    python benchmarks/archetypes.py SONGS [--no-bertopic]

Every method gets the same embeddings, of one song from each group of duplicates. The table goes to
benchmarks/results/archetypes-NAME.csv; docs/archetypes.md says how to read it.
"""

import argparse
import time
from collections.abc import Callable, Iterator
from itertools import combinations
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from sklearn.cluster import KMeans
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.metrics import adjusted_mutual_info_score, adjusted_rand_score

from sfl_lyrics.catalogue.archetypes.themes import Archetypes
from sfl_lyrics.clustering.keywords import distinctive_words, terms
from sfl_lyrics.corpus.load import load_lyrics
from sfl_lyrics.embedding.sentences import embed

Array = NDArray[Any]
Words = dict[int, list[str]]
N_WORDS, REPEATS = 10, 5


class Judge:
    """Scores any labelling of `songs`, in which -1 means unassigned."""

    def __init__(self, songs: pd.DataFrame) -> None:
        self.songs = songs
        counter = CountVectorizer(analyzer=terms, binary=True)
        self.holds = counter.fit_transform(songs["lyrics"]).tocsc()
        self.columns = counter.vocabulary_

    def npmi(self, words: list[str]) -> float:
        """Return the mean normalised pointwise mutual information of pairs of `words`, by song."""
        holds = self.holds[:, [self.columns[word] for word in words if word in self.columns]]
        both = (holds.T @ holds).toarray() / holds.shape[0]
        pairs = [
            np.log(both[i, j] / both[i, i] / both[j, j]) / -np.log(both[i, j]) if both[i, j] else -1
            for i, j in combinations(range(len(both)), 2)
        ]
        return float(np.mean(pairs)) if pairs else 0.0

    def scores(self, labels: Array, own_words: Words | None = None) -> dict[str, float]:
        sizes = pd.Series(labels[labels >= 0]).value_counts()
        words = distinctive_words(self.songs["lyrics"], labels, N_WORDS)
        coherence = [self.npmi(words[label]) for label in sizes.index]
        return {
            "topics": len(sizes),
            "assigned": sizes.sum() / len(labels),
            "largest": sizes.max() / len(labels),
            "npmi": float(np.mean(coherence)),
            "npmi_by_song": float(np.dot(coherence, sizes) / len(labels)),
            "npmi_own_words": float(
                np.mean([self.npmi((own_words or words)[k]) for k in sizes.index])
            ),
            "language_ami": adjusted_mutual_info_score(self.songs["detected_language"], labels),
        }


def stability(fit: Callable[[Array, int], Array], n_songs: int) -> dict[str, float]:
    """Compare the labels that `fit(rows, seed)` gives all songs, over seeds and 80% subsamples."""
    seeds = range(100, 100 + REPEATS)
    samples = [np.random.default_rng(s).permutation(n_songs)[: n_songs * 4 // 5] for s in seeds]
    result = {}
    for name, rows in {"seeds": [np.arange(n_songs)] * REPEATS, "subsamples": samples}.items():
        scores = [adjusted_rand_score(*pair) for pair in combinations(map(fit, rows, seeds), 2)]
        result |= {f"ari_{name}": float(np.mean(scores)), f"ari_{name}_lowest": min(scores)}
    return result


def bertopic(texts: list[str], embeddings: Array) -> Iterator[tuple[str, Array, Words]]:
    """Yield BERTopic's topics at its defaults, then with leaf selection on the same reduction."""
    from bertopic import BERTopic
    from bertopic.dimensionality import BaseDimensionalityReduction
    from hdbscan import HDBSCAN

    def topics(model: Any, vectors: Array) -> tuple[Array, Words]:
        labels = np.array(model.fit_transform(texts, vectors)[0])
        return labels, {k: [word for word, _ in top] for k, top in model.get_topics().items()}

    stock = BERTopic()
    stock.umap_model.set_params(random_state=0)
    yield "BERTopic, defaults", *topics(stock, embeddings)
    for size, samples in ((10, 10), (len(texts) // 200, 15)):
        leaves = HDBSCAN(size, samples, cluster_selection_method="leaf")
        model = BERTopic(umap_model=BaseDimensionalityReduction(), hdbscan_model=leaves)
        yield f"BERTopic, leaves of {size} or more", *topics(model, stock.umap_model.embedding_)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("songs", type=Path)
    parser.add_argument("--no-bertopic", action="store_true")
    args = parser.parse_args()
    songs = load_lyrics(args.songs).query("status == 'ok'").drop_duplicates("duplicate_group")
    embeddings, judge = embed(songs["lyrics"], progress=True), Judge(songs)
    languages = songs["detected_language"].to_numpy(str)

    start = time.process_time()
    found = Archetypes().fit(embeddings, songs["lyrics"], languages)
    print(
        f"Fitted in {time.process_time() - start:.1f} s of CPU:", *found.names_.values(), sep="\n  "
    )

    def ours(rows: Array, seed: int) -> Array:
        return (
            Archetypes(seed=seed).fit(embeddings[rows], None, languages[rows]).predict(embeddings)
        )

    def k_means(rows: Array, seed: int) -> Array:
        fitted = KMeans(len(found.names_), random_state=seed).fit(embeddings[rows])
        return np.asarray(fitted.predict(embeddings))

    n = len(songs)
    results = {
        "archetypes": judge.scores(found.labels_) | stability(ours, n),
        "k-means": judge.scores(k_means(np.arange(n), 0)) | stability(k_means, n),
    }
    for name, labels, words in () if args.no_bertopic else bertopic([*songs["lyrics"]], embeddings):
        results[name] = judge.scores(labels, words)
    table = pd.DataFrame.from_dict(results, "index").rename_axis("method").assign(songs=n).round(3)
    table.to_csv(Path(__file__).parent / "results" / f"archetypes-{args.songs.stem}.csv")
    print(table.T.to_string())


if __name__ == "__main__":
    main()
