"""How well and how fast `LyricsIndex` finds songs. docs/search.md says how to read the results.

    python -m benchmarks.search quality SONGS [--label COLUMN]...
    python -m benchmarks.search speed SONGS...

The search's weights were chosen on the artists whose key has an even checksum, so `quality` asks
only for the songs of the others.
"""

import argparse
from collections.abc import Iterable
from functools import partial
from tempfile import TemporaryDirectory
from typing import Any
from zlib import crc32

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from sklearn.feature_extraction.text import TfidfVectorizer

from benchmarks.timing import CLI, process, publish, seconds
from sfl_lyrics import LyricsIndex, embed, load_lyrics
from sfl_lyrics.features.words import words

Array = NDArray[Any]
TOP, NEIGHBOURS = 20, 10


def tfidf(lyrics: Iterable[str], queries: Iterable[str]) -> Array:
    """Return the cosines (n_queries, n_songs). Sublinear counts did better than plain ones."""
    model = TfidfVectorizer(
        tokenizer=words, token_pattern=None, ngram_range=(1, 2), sublinear_tf=True
    )
    songs = model.fit_transform(lyrics)
    return np.asarray((model.transform(queries) @ songs.T).toarray())


def report(task: str, scores: dict[str, list[float]]) -> None:
    """Print each method's mean, and our lead over it with a 95% interval."""
    print(f"{task}, {len(scores['ours']):,} queries: ours {np.mean(scores['ours']):.3f}")
    for name in list(scores)[1:]:
        lead = np.subtract(scores["ours"], scores[name])
        margin = 1.96 * lead.std() / np.sqrt(len(lead))
        print(f"  {name} {np.mean(scores[name]):.3f}; our lead {lead.mean():.3f} ± {margin:.3f}")


def find(task: str, songs: pd.DataFrame, queries: pd.Series) -> None:
    """Report the reciprocal rank at which each of `queries` finds the song of its index."""
    index = LyricsIndex.from_table(songs)
    ranked = {
        "ours": [index.about(query, TOP)["row"].to_numpy() for query in queries],
        "TF-IDF": np.argsort(-tfidf(songs["lyrics"], queries), kind="stable")[:, :TOP],
    }
    hits = {
        name: np.equal(rows, queries.index.to_numpy()[:, None]) for name, rows in ranked.items()
    }
    report(task, {name: list(hit @ (1 / np.arange(1, TOP + 1))) for name, hit in hits.items()})


def by_title(songs: pd.DataFrame, asked: Array) -> None:
    def spaced(text: str) -> str:
        return f" {' '.join(words(text))} "

    titles = songs["title"].fillna("").str.partition("(")[0].map(spaced)
    lyrics = [
        "\n".join(line for line in text.splitlines() if title not in spaced(line)).strip()
        for title, text in zip(titles, songs["lyrics"], strict=True)
    ]
    left = songs.assign(lyrics=lyrics)
    left["status"] = left["status"].where(left["lyrics"] != "", "empty")
    find("title", left, titles[asked & (titles.str.strip() != "") & (left["status"] == "ok")])


def by_line(songs: pd.DataFrame, asked: Array) -> None:
    """A line of six words or more, with a third of its words replaced by words of other songs."""
    random, queries = np.random.default_rng(0), {}
    others = np.array(words(" ".join(songs["lyrics"][::10])))
    for row, text in songs["lyrics"][asked].items():
        if lines := [line[:12] for line in map(words, text.splitlines()) if len(line) >= 6]:
            line = lines[random.integers(len(lines))]
            for place in random.choice(len(line), len(line) // 3, replace=False):
                line[place] = random.choice(others)
            queries[row] = " ".join(line)
    find("misremembered line", songs, pd.Series(queries))


def neighbours(songs: pd.DataFrame, asked: Array, label: str) -> None:
    songs = songs.dropna(subset=label)
    asked, songs = np.flatnonzero(asked[songs.index]), songs.reset_index(drop=True)
    labels, artists = (pd.factorize(songs[name])[0] for name in (label, "artist_key"))
    index, embeddings = LyricsIndex.from_table(songs), embed(songs["lyrics"])
    enough = NEIGHBOURS + np.bincount(artists)[artists]
    ranked = {
        "ours": [index.like(row, enough[row])["row"].to_numpy() for row in asked],
        "MiniLM": np.argsort(-embeddings[asked] @ embeddings.T),
        "TF-IDF": np.argsort(-tfidf(songs["lyrics"], songs["lyrics"][asked])),
        "chance": [np.random.default_rng(row).permutation(len(songs)) for row in asked],
    }

    def share(row: int, found: Array) -> float:
        return float(
            np.mean(labels[found[artists[found] != artists[row]][:NEIGHBOURS]] == labels[row])
        )

    report(f"same {label}", {name: [*map(share, asked, rows)] for name, rows in ranked.items()})


def quality(data: list[str], labels: list[str]) -> None:
    songs = load_lyrics(*data).query("status == 'ok'").drop_duplicates("duplicate_group")
    songs = songs.reset_index(drop=True)
    asked = np.array([crc32(key.encode()) % 2 == 1 for key in songs["artist_key"]])
    print(f"{len(songs):,} different songs")
    by_title(songs, asked)
    by_line(songs, asked)
    for label in labels:
        neighbours(songs, asked, label)


def speed(data: list[str]) -> None:
    rows = [["step", "time"]]
    with TemporaryDirectory() as cache:
        for turn in ("first", "second"):
            done = process(CLI, "search", *data, "--about", "a small town", SFL_LYRICS_CACHE=cache)
            rows.append(
                [f"the {turn} command", f"{done.seconds:.1f} s, in {done.gigabytes:.1f} GB"]
            )
    index = LyricsIndex.from_table(load_lyrics(*data))
    sample = index.songs.query("status == 'ok'").sample(200, random_state=0)
    lines = [" ".join(words(text)[:8]) for text in sample["lyrics"][:100]]
    for method, queries in ((index.about, lines), (index.like, sample["row"][100:])):
        times = [1000 * seconds(partial(method, query)) for query in queries]
        spread = "{:.0f} ms (95th percentile {:.0f} ms)".format(*np.percentile(times, [50, 95]))
        rows.append([f"`{method.__name__}`, median", spread])
    publish("search.md", "speed", rows, f"{len(index.songs):,} rows.")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("task", choices=["quality", "speed"])
    parser.add_argument("data", nargs="+")
    parser.add_argument("--label", action="append", default=[])
    options = parser.parse_args()
    quality(options.data, options.label) if options.task == "quality" else speed(options.data)
