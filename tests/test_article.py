"""The article and its benchmark, on made-up corpora and the smallest settings."""

import numpy as np
import pandas as pd
import pytest
from pypdf import PdfReader
from scipy import stats
from sklearn.preprocessing import normalize

from sfl_lyrics.commands.article import Article
from sfl_lyrics.corpus import load
from sfl_lyrics.corpus.demo import demo_corpus
from sfl_lyrics.experiments import benchmark
from sfl_lyrics.experiments.songs import Corpus
from sfl_lyrics.models import tuning

QUICK = ["audit.seeds=2", "sfl.max_epochs=1", "sfl.learning_rate=0.2", "forest.trees=10"]
LANGUAGES = np.repeat(["English", "French/English", "German"], [100, 50, 50])


def made_up_corpus(name):
    labels = np.random.default_rng(0).choice(["a", "b"], (3, 200))
    return demo_corpus(200).assign(
        artist=[f"Artist {n // 2}" for n in range(200)],
        language=LANGUAGES,
        genre=labels[0],
        decade=labels[1],
        era=labels[2],
    )


def made_up_embeddings(corpus):
    """Islands by language as sung, and one cloud in English."""
    islands = np.eye(24)[pd.factorize(LANGUAGES)[0]] * (corpus.data == ["eurovision"])
    points = islands + np.random.default_rng(0).normal(0, 0.1, islands.shape)
    return normalize(points[corpus.songs.row]).astype(np.float32)


@pytest.fixture(scope="module")
def article(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("SFL_LYRICS_CACHE", str(tmp_path_factory.mktemp("cache")))
        patch.setattr(load, "named_corpus", made_up_corpus)
        patch.setattr(Corpus, "embeddings", property(made_up_embeddings))
        patch.setattr(benchmark, "FOLDS", 2)
        tasks = {k: v for k, v in benchmark.TASKS.items() if k.startswith("Billboard")}
        patch.setattr(benchmark, "TASKS", tasks)
        for grid in ("NETWORK_GRID", "BOOSTING_GRID", "LOGISTIC_GRID"):
            patch.setattr(tuning, grid, getattr(tuning, grid)[:1])
        yield Article(None, tmp_path_factory.mktemp("article"), None, None, QUICK)


def text_of(pdf):
    return " ".join(" ".join(page.extract_text() for page in PdfReader(pdf).pages).split())


def test_translation_dissolves_clusters_that_are_languages(article):
    ami = article.translation[0].groupby("condition").ami.mean()
    assert ami["As sung"] == pytest.approx(1)
    assert ami["In English"] < 0.1


@pytest.mark.parametrize(
    ("finding", "verdict", "said", "unsaid"),
    [
        ("better", "supported", "Yes: pooled over real labels", "Not on these labels"),
        ("worse", "not supported", "Not on these labels", "Yes: pooled over real labels"),
    ],
)
def test_the_sentences_follow_the_findings(article, finding, verdict, said, unsaid):
    article.benchmark_gains = article.benchmark_gains.assign(finding=finding, verdict=verdict)
    text = text_of(article.write())
    assert said in text
    assert unsaid not in text
    assert "rasbt/musicmood" in text
    scores = pd.read_csv(article.out / "tables/replication.csv").query("model == 'sfl'")
    assert f"accuracy is {scores.accuracy.mean():.1%}" in text


def test_the_pooled_gain_is_students_and_leaves_out_the_task_seen_before():
    gains = {"a": 0.01, "b": -0.04, "c": 0.06, "Billboard era": -0.9}
    runs = pd.DataFrame(
        {"features": "four", "task": task, "seed": fold, "model": model, "log_loss": loss}
        for task, gain in gains.items()
        for fold in range(5)
        for model, loss in {"sfl": (1 - gain) * (1 + fold), "film": 1.0 + fold}.items()
    )
    pooled = benchmark.benchmark_gains(runs).set_index("task").loc["Pooled"]
    expected = stats.ttest_1samp([0.01, -0.04, 0.06], 0).confidence_interval()
    assert (pooled.gain, pooled.low, pooled.high) == pytest.approx((0.01, *expected))
