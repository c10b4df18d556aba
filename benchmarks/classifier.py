"""The default classifier on six labelled tasks. Each comparison writes a file in results/.

    python benchmarks/classifier.py tasks DATA      five folds, beside TF-IDF and with a transformer
    python benchmarks/classifier.py small DATA      200 to 1,000 training songs, beside TF-IDF
    python benchmarks/classifier.py review DATA     finding flipped labels, beside cleanlab
    python benchmarks/classifier.py trust DATA      accepted songs; deleting and repeating text
    python benchmarks/classifier.py solver DATA     our ridge solver's time, beside scikit-learn's

DATA is a folder with billboard.parquet (lyrics, artist, genre, decade) and brazil.parquet (lyrics,
genre). MusicMood and Vietnam are read from DATA if they are there, or else as named corpora.
Artists only make the folds; no model sees them. `review` needs `pip install cleanlab`.
"""

import argparse
import re
import time
import warnings
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import LogisticRegression, Ridge
from sklearn.metrics import average_precision_score, log_loss
from sklearn.model_selection import KFold, StratifiedGroupKFold, cross_val_predict

from sfl_lyrics import LyricsClassifier, load_lyrics
from sfl_lyrics.embedding.encoder import Encoder

TASKS = [
    "billboard genre",
    "billboard decade",
    "brazil genre",
    "musicmood mood",
    "musicmood genre",
    "vietnam genre",
]
RESULTS = Path(__file__).parent / "results"
Rows = Iterator[dict[str, Any]]
Folds = list[tuple[pd.DataFrame, pd.DataFrame]]


def outer_folds(data: Path, task: str) -> Folds:
    """Return training and test songs, split by artist, or else by duplicate group or by song."""
    corpus, label = task.split()
    path = data / f"{corpus}.parquet"
    songs = (pd.read_parquet(path) if path.exists() else load_lyrics(corpus)).dropna(subset=label)
    keys = songs.filter(["artist", "duplicate_group"]).dropna(axis=1, how="all")
    groups = np.array(keys.iloc[:, 0]) if keys.shape[1] else np.arange(len(songs))
    songs = songs.filter(["artist", "lyrics"]).assign(y=songs[label].astype(str))
    splits = StratifiedGroupKFold(5, shuffle=True, random_state=0).split(songs, songs["y"], groups)
    return [(songs.iloc[train], songs.iloc[test]) for train, test in splits]


def scored(model: str, p: Any, classes: Any, test: pd.DataFrame) -> dict[str, Any]:
    """Score the test songs whose class occurred in training."""
    known = test["y"].isin(classes).to_numpy()
    y, p = test["y"].to_numpy(str)[known], p[known]
    accuracy = np.mean(np.asarray(classes)[p.argmax(axis=1)] == y)
    return {"model": model, "log_loss": log_loss(y, p, labels=classes), "accuracy": accuracy}


def ours(train: pd.DataFrame, test: pd.DataFrame, encoder: str | None = None) -> dict[str, Any]:
    """Baselines answer for rows that hold no lyrics, so ours is charged the class shares there."""
    model = LyricsClassifier(evaluate=False, encoder=encoder).fit(train, "y")
    p = model.predict_proba(test["lyrics"])
    shares = train["y"].value_counts(normalize=True)[model.classes_].to_numpy()
    name = "with the transformer" if encoder else "default"
    return scored(name, np.where(np.isnan(p), shares, p), model.classes_, test)


def tfidf() -> TfidfVectorizer:
    return TfidfVectorizer(ngram_range=(1, 2), min_df=2, sublinear_tf=True, dtype=np.float32)


def baselines(train: pd.DataFrame, test: pd.DataFrame, penalties: list[float]) -> Rows:
    words = tfidf()
    old, new = words.fit_transform(train["lyrics"]), words.transform(test["lyrics"])
    for c in penalties:
        model = LogisticRegression(C=c, max_iter=1000).fit(old, train["y"])
        yield scored(f"TF-IDF, C={c}", model.predict_proba(new), model.classes_, test)


def tasks(folds: Folds) -> Rows:
    for train, test in folds:
        yield ours(train, test)
        yield ours(train, test, Encoder.name)
        yield from baselines(train, test, [3, 10, 30])


def small(folds: Folds) -> Rows:
    for seed, (train, test) in enumerate(folds):
        for size in (200, 500, 1000):
            few = train.sample(frac=1, random_state=seed)[:size]
            for row in (ours(few, test), *baselines(few, test, [1, 3, 10, 30])):
                yield row | {"model": f"{size} songs, {row['model']}"}


def review(folds: Folds) -> Rows:
    """Give a tenth of the songs another class, and see how early each ranking lists them."""
    from cleanlab.rank import get_label_quality_scores

    songs, rng = load_lyrics(pd.concat(folds[0])), np.random.default_rng(0)
    songs = songs[songs["status"] == "ok"].drop_duplicates("lyrics").reset_index(drop=True)
    y, classes = pd.factorize(songs["y"])
    flipped = rng.permutation(len(y)) < len(y) / 10
    y = (y + flipped * rng.integers(1, len(classes), len(y))) % len(classes)
    table = LyricsClassifier(evaluate=False, review=True).fit(songs, y).review_
    trust = {"default": table["given_probability"].reindex(songs.index).fillna(1).to_numpy()}
    x, splits = tfidf().fit_transform(songs["lyrics"]), KFold(5, shuffle=True, random_state=0)
    for c in (1, 3, 10):
        p = cross_val_predict(LogisticRegression(C=c), x, y, cv=splits, method="predict_proba")
        for method in ("self_confidence", "normalized_margin"):
            trust[f"cleanlab, C={c}, {method}"] = get_label_quality_scores(y, p, method=method)
    for name, own in trust.items():
        found = flipped[np.argsort(own)[: flipped.sum()]].mean()
        precision = average_precision_score(flipped, -own)
        yield {"model": name, "average_precision": precision, "found_in_first_tenth": found}


def trust(folds: Folds) -> Rows:
    """On the first fold: what is accepted, and what deleting or repeating text does."""
    train, test = folds[0]
    model, test = LyricsClassifier(evaluate=False).fit(train, "y"), load_lyrics(test)
    test, rng = test[test["status"] == "ok"], np.random.default_rng(0)
    for precision in (0.7, 0.9):
        table = model.predict_table(test, precision=precision, explain=precision == 0.9)
        right = (table["label"] == test["y"])[table["decision"] == "accept"].astype(float)
        accepted = len(right) / len(test)
        yield {"model": f"precision {precision}", "accepted": accepted, "right": right.mean()}
    words = [sorted({*re.findall(r"[\w']+", text.lower())}) for text in test["lyrics"]]
    deletions = {
        "nothing": [[]] * len(test),
        "the key words": table["key_words"].str.split("; "),
        "five random words": [rng.permutation(own)[:5] for own in words],
    }
    predicted = np.arange(len(test)), table.filter(regex="^p_").to_numpy().argmax(axis=1)
    for name, deleted in deletions.items():
        patterns = [rf"(?i)(?<![\w'])({'|'.join(map(re.escape, d))})(?![\w'])" for d in deleted]
        p = model.predict_proba([*map(re.sub, patterns, [""] * len(test), test["lyrics"])])
        yield {"model": f"without {name}", "probability": np.nanmean(p[predicted])}
    texts, p = list(test["lyrics"]), table.filter(regex="^p_").to_numpy()
    repeats = {
        "the whole song": texts,
        "the last four lines": ["\n".join(text.split("\n")[-4:]) for text in texts],
        "the first four lines": ["\n".join(text.split("\n")[:4]) for text in texts],
    }
    for name, again in repeats.items():
        moved = np.abs(model.predict_proba([*map("{}\n\n{}".format, texts, again)]) - p).max(axis=1)
        yield {"model": f"repeating {name}", "moved": moved.mean(), "most": moved.max()}


def solver(folds: Folds) -> Rows:
    """Time the 33 ridge regressions of the character view."""
    from sfl_lyrics.catalogue.classifier.ngrams import Vocabulary, character_grams
    from sfl_lyrics.catalogue.classifier.ridge import PENALTIES, ridge

    songs = folds[0][0]
    grams = [*map(character_grams, songs["lyrics"])]
    x, truth = Vocabulary.fit(grams).matrix(grams), pd.get_dummies(songs["y"]).to_numpy(bool)
    trained = np.arange(len(songs)) % 10 != np.arange(11)[:, None]
    start = time.process_time()
    ridge(x, truth, trained)
    middle = time.process_time()
    for penalty in PENALTIES:
        Ridge(penalty, solver="sparse_cg", tol=3e-3).fit(x[trained[0]], truth[trained[0]])
    yield {"model": "ours", "cpu_seconds": middle - start}
    yield {
        "model": "scikit-learn, 11 x one fit",
        "cpu_seconds": 11 * (time.process_time() - middle),
    }


def main() -> None:
    runs = {run.__name__: run for run in (tasks, small, review, trust, solver)}
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("comparison", choices=runs)
    parser.add_argument("data", type=Path, help="the folder of the Parquet files")
    parser.add_argument("--task", action="append", choices=TASKS, help="only this task")
    parser.add_argument("--out", type=Path, help="where to write, in place of results/")
    parser.add_argument("--folds", type=int, default=5, help="use only the first few")
    options, rows = parser.parse_args(), []
    warnings.simplefilter("ignore", UserWarning)
    for task in options.task or TASKS:
        found = runs[options.comparison](outer_folds(options.data, task)[: options.folds])
        rows += [{"task": task, **row} for row in found]
        means = pd.DataFrame(rows).groupby(["task", "model"], sort=False).mean().round(4)
        means.to_csv(options.out or RESULTS / f"classifier_{options.comparison}.csv")
    print(means.to_string(na_rep=""))


if __name__ == "__main__":
    main()
