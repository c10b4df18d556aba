"""Stability and topic coherence of the archetypes, beside k-means and BERTopic.

    python benchmarks/archetypes.py SONGS [--no-bertopic]

Every method gets one song from each group of duplicates. K-means gets the same word vectors as the
archetypes, and BERTopic its usual MiniLM embeddings. The rows go to
benchmarks/results/archetypes-NAME.csv, and docs/archetypes.md says how to read them.
"""

import argparse
from collections.abc import Callable, Iterator
from functools import partial
from itertools import combinations
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from sklearn.cluster import KMeans
from sklearn.metrics import adjusted_mutual_info_score, adjusted_rand_score

from sfl_lyrics.catalogue.archetypes.lexicon import Lexicon
from sfl_lyrics.catalogue.archetypes.themes import Archetypes
from sfl_lyrics.clustering.keywords import rank_words, term_bags
from sfl_lyrics.corpus.load import load_lyrics
from sfl_lyrics.embedding.sentences import embed
from sfl_lyrics.embedding.word_vectors import WordBags

Array = NDArray[Any]
Words = dict[int, list[str]]
N_WORDS, REPEATS = 10, 5


class Judge:
    """Scores any labelling of `songs`, in which -1 means unassigned."""

    def __init__(self, songs: pd.DataFrame) -> None:
        self.bags, self.languages = term_bags(songs["lyrics"]), songs["detected_language"]
        self.holds = self.bags.holds.tocsc()
        self.columns = {word: column for column, word in enumerate(self.bags.words)}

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
        ranked = partial(rank_words, self.bags, labels, self.languages.tolist(), N_WORDS)
        words = ranked(commonness=1)  # one rule for every method's clusters
        own_words = own_words or ranked()
        coherence = [self.npmi(words[label]) for label in sizes.index]
        return {
            "topics": len(sizes),
            "assigned": sizes.sum() / len(labels),
            "largest": sizes.max() / len(labels),
            "npmi": float(np.mean(coherence)),
            "npmi_by_song": float(np.dot(coherence, sizes) / len(labels)),
            "npmi_own_words": float(np.mean([self.npmi(own_words[k]) for k in sizes.index])),
            "language_ami": adjusted_mutual_info_score(self.languages, labels),
        }


def fit_archetypes(judge: Judge, rows: Array, seed: int) -> tuple[Archetypes, Array]:
    """Fit on `rows` alone, as `ArchetypeModel` does. Also return the vectors of all songs."""
    holds, languages = judge.bags.holds[rows], judge.languages.to_numpy(str)[rows]
    used = np.flatnonzero(holds.sum(axis=0))
    bags = WordBags([judge.bags.words[i] for i in used], holds[:, used])
    lexicon = Lexicon.fit(bags, languages)
    vectors = lexicon.transform(judge.bags)
    return Archetypes(seed=seed).fit_prepared(vectors[rows], bags, languages, lexicon), vectors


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
    judge, n = Judge(songs), len(songs)
    found, vectors = fit_archetypes(judge, np.arange(n), 0)
    print(*found.names_.values(), sep="\n")

    def ours(rows: Array, seed: int) -> Array:
        refitted, embedded = fit_archetypes(judge, rows, seed)
        return refitted.predict(embedded)

    def k_means(rows: Array, seed: int) -> Array:
        fitted = KMeans(len(found.names_), random_state=seed).fit(vectors[rows])
        return np.asarray(fitted.predict(vectors))

    results = {
        "archetypes": judge.scores(found.labels_) | stability(ours, n),
        "k-means": judge.scores(k_means(np.arange(n), 0)) | stability(k_means, n),
    }
    if not args.no_bertopic:
        embeddings = embed(songs["lyrics"], progress=True)
        for name, labels, words in bertopic([*songs["lyrics"]], embeddings):
            results[name] = judge.scores(labels, words)
    table = pd.DataFrame.from_dict(results, "index").rename_axis("method").assign(songs=n).round(3)
    table.to_csv(Path(__file__).parent / "results" / f"archetypes-{args.songs.stem}.csv")
    print(table.T.to_string())


if __name__ == "__main__":
    main()
