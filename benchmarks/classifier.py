"""The default classifier against logistic regression, on three labelled tasks.

    python benchmarks/classifier.py DATA            five outer folds -> results/classifier.csv
    python benchmarks/classifier.py DATA --views    inner folds -> results/classifier_views.csv

DATA is a folder with billboard.parquet (lyrics, artist, genre, decade) and brazil.parquet
(lyrics, genre). Artists only make the folds; no model sees them as a feature.
"""

import argparse
import time
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from scipy.sparse import csr_matrix, hstack
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import StratifiedGroupKFold

from sfl_lyrics.catalogue.classifier.blend import fit_blend, prior_logits
from sfl_lyrics.catalogue.classifier.labels import read_targets
from sfl_lyrics.catalogue.classifier.lyrics_classifier import LyricsClassifier
from sfl_lyrics.catalogue.classifier.ridge import ridge
from sfl_lyrics.catalogue.classifier.scores import score_models, song_scores
from sfl_lyrics.catalogue.classifier.sfl_head import held_out_scores
from sfl_lyrics.catalogue.classifier.stack import Views
from sfl_lyrics.catalogue.classifier.validation import make_lesson
from sfl_lyrics.catalogue.classifier.views import measure
from sfl_lyrics.corpus.load import load_lyrics
from sfl_lyrics.embedding.encoder import Encoder
from sfl_lyrics.embedding.sentences import embed
from sfl_lyrics.evaluation.splits import group_songs
from sfl_lyrics.features.structure import feature_names

TASKS = {
    "Billboard genre": ("billboard.parquet", "genre"),
    "Billboard decade": ("billboard.parquet", "decade"),
    "Brazil genre": ("brazil.parquet", "genre"),
}
MULTILINGUAL = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
RESULTS = Path(__file__).parent / "results"
Rows = Iterator[dict[str, Any]]


def outer_folds(path: Path, label: str) -> Iterator[tuple[pd.DataFrame, pd.DataFrame]]:
    """Yield training and test songs, split by artist, or by song where there is no artist."""
    songs = pd.read_parquet(path).dropna(subset=label).rename(columns={label: "y"})
    songs = songs.filter(["artist", "lyrics", "y"])
    groups = songs["artist"] if "artist" in songs else range(len(songs))
    for train, test in StratifiedGroupKFold(5, shuffle=True, random_state=0).split(
        songs, songs["y"], np.array(groups)
    ):
        yield songs.iloc[train], songs.iloc[test]


def baselines(train: pd.DataFrame, test: pd.DataFrame) -> Iterator[tuple[str, Any]]:
    """Yield the probabilities of logistic regression on the raw text, for each input and C."""
    tfidf = TfidfVectorizer(ngram_range=(1, 2), min_df=2, sublinear_tf=True).fit(train["lyrics"])
    dense = [embed(part["lyrics"]) for part in (train, test)]
    words = [tfidf.transform(part["lyrics"]).astype(np.float32) for part in (train, test)]
    both = [hstack([csr_matrix(a), b], format="csr") for a, b in zip(dense, words, strict=True)]
    for name, (old, new) in {"MiniLM": dense, "TF-IDF": words, "both": both}.items():
        for c in (1, 3, 10):
            model = LogisticRegression(C=c, max_iter=1000).fit(old, train["y"])
            yield f"{name}, C={c}", model.predict_proba(new)


def compare(path: Path, label: str) -> Rows:
    """Score the default and every baseline on each outer fold."""
    for train, test in outer_folds(path, label):
        start = time.process_time()
        model = LyricsClassifier(evaluate=False).fit(train, "y")
        seconds = time.process_time() - start
        table, names = model.predict_table(test["lyrics"], coverage=0.9), list(model.classes_)
        truth = test["y"].to_numpy(str)[:, None] == names
        # Baselines answer for rows that hold no lyrics, so ours is charged the class shares there.
        shares = train["y"].value_counts(normalize=True).add_prefix("p_")
        ours = table[[f"p_{name}" for name in names]].fillna(shares).to_numpy()
        sets = table["set"].fillna("").str.split("; ")
        extras = {
            "coverage": np.mean([y in own for y, own in zip(test["y"], sets, strict=True)]),
            "set_size": table["set_size"].mean(),
            "unfamiliar": table["unfamiliar"].mean(),
            "fit_cpu_seconds": seconds,
        }
        models = {"default": ours, **dict(baselines(train, test))}
        for name, own in score_models(models, truth, np.arange(len(test)), names)["scores"].items():
            scores = {metric: own[metric]["value"] for metric in ("accuracy", "log_loss", "ece")}
            yield {"model": name, **scores, **(extras if name == "default" else {})}


def views(path: Path, label: str) -> Rows:
    """Drop or add one view at a time, within the training songs of the first outer fold."""
    table = load_lyrics(next(outer_folds(path, label))[0])
    targets = read_targets(table, "y")
    table, truth = table.iloc[targets.rows], targets.truth
    songs = measure(table, Encoder(), feature_names(extended=True), {})
    lesson = make_lesson(songs, truth, group_songs(table, truth)[0], multi_label=False, seed=0)
    trained = lesson.trained()
    own = {
        f"{view} by {'naive Bayes' if len(scorer.weights) == 1 else 'ridge'}": scorer.held_out
        for view, scorer in Views.fit(songs, seed=0).scorers(lesson, trained)
    }
    gate = held_out_scores(lesson, trained, side=False, options={})[0]
    variants = {"default": [*own.values()], "with the gate": [*own.values(), gate]}
    variants |= {f"without {name}": [s for n, s in own.items() if n != name] for name in own}
    variants |= {"the gate alone": [gate], "meaning alone": [own["meaning by ridge"]]}
    if (songs.languages != "en").mean() > 0.5:
        other = ridge(embed(songs.texts, encoder=MULTILINGUAL), truth, trained).held_out
        variants["multilingual encoder"] = [*variants["without meaning by ridge"], other]
        variants["multilingual meaning alone"] = [other]
    for name, scores in variants.items():
        prior = prior_logits(truth, multi_label=False)
        p = fit_blend(np.concatenate(scores), truth, lesson.folds, prior, multi_label=False)[1]
        scored = song_scores(p, truth, multi_label=False)
        yield {"model": name, **{m: scored[m].mean() for m in ("accuracy", "log_loss")}}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("data", type=Path, help="the folder of the two Parquet files")
    parser.add_argument("--views", action="store_true", help="measure what each view is worth")
    options = parser.parse_args()
    run, name = (views, "classifier_views") if options.views else (compare, "classifier")
    rows = [
        {"task": task, **row}
        for task, (file, label) in TASKS.items()
        for row in run(options.data / file, label)
    ]
    means = pd.DataFrame(rows).groupby(["task", "model"], sort=False).mean().round(4)
    RESULTS.mkdir(exist_ok=True)
    means.to_csv(RESULTS / f"{name}.csv")
    print(means.to_string(na_rep=""))


if __name__ == "__main__":
    main()
