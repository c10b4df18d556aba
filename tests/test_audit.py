import json

import numpy as np
import pandas as pd
import pytest
from pypdf import PdfReader

from sfl_lyrics.cli import main
from sfl_lyrics.corpus.demo import demo_corpus
from sfl_lyrics.evaluation.intervals import relative_gain, verdict
from sfl_lyrics.evaluation.metrics import score
from sfl_lyrics.evaluation.splits import split_songs
from sfl_lyrics.evaluation.trial import Task
from sfl_lyrics.experiments.audit import Audit
from sfl_lyrics.experiments.planted import plant
from sfl_lyrics.experiments.scenarios import SCENARIOS
from sfl_lyrics.models.rivals import RIVALS, run_rival
from sfl_lyrics.models.tuning import Budget
from sfl_lyrics.reporting.audit_report import arithmetic
from sfl_lyrics.settings import load_settings

QUICK = ["sfl.max_epochs=2", "forest.trees=30", "audit.seeds=2"]


def planted_trial(seed, n=3000, **strengths):
    deep, side = np.hsplit(np.random.default_rng(0).normal(size=(n, 12)).astype("f"), [8])
    rows = np.arange(n)
    task = plant(Task(deep, side, rows.astype(str), rows, rows), **strengths, seed=0)
    return task.trial(split_songs(task.y, rows, seed=seed), seed)


@pytest.mark.parametrize(("interaction", "expected"), [(4, "supported"), (0, "not supported")])
def test_the_gate_helps_only_with_a_true_interaction(interaction, expected):
    def loss(name, trial):
        p = run_rival(name, trial, Budget(learning_rate=0.05, max_epochs=12))["probability"]
        return score(trial.y[trial.split.test], p)["log_loss"]

    trials = [planted_trial(seed, text=1, interaction=interaction) for seed in range(4)]
    losses = ([loss(name, trial) for trial in trials] for name in ("sfl", "logistic_concatenated"))
    assert verdict(relative_gain(*losses)) == expected


@pytest.mark.parametrize("name", RIVALS)
def test_no_rival_reads_the_test_labels(name):
    budget, found = Budget(max_epochs=1, trees=30), []
    for flip in (0, 1):
        trial = planted_trial(0, n=200, text=3)
        trial.y[trial.split.test] ^= flip
        found.append(run_rival(name, trial, budget)["probability"])
    assert found[0].shape == trial.split.test.shape
    assert 0 <= found[0].min() < found[0].max() <= 1
    np.testing.assert_array_equal(*found)


def test_permutation_finds_the_planted_feature():
    trial = planted_trial(0, n=600, feature=4)
    permuted = run_rival("logistic_side", trial, Budget(), permute=True)["permuted"]
    losses = [score(trial.y[trial.split.test], p[0])["log_loss"] for p in permuted]
    assert losses[3] > 2 * max(losses[:3])


def test_the_papers_arithmetic():
    sums = arithmetic()
    assert sums["table"][2][2:4] == ["0.9893", "0.9786"]
    assert (sums["best"], sums["ece_reduction"]) == ("10,138", "93%")


@pytest.fixture(scope="module")
def data(tmp_path_factory):
    path = tmp_path_factory.mktemp("audit") / "songs.csv"
    songs = demo_corpus(300)
    songs.assign(hit=np.where(songs.popularity > songs.popularity.median(), "yes", "no")).to_csv(
        path
    )
    return path


@pytest.fixture(scope="module")
def finished(data):
    options = [part for setting in QUICK for part in ("--set", setting)]
    assert main(["audit", str(data), "--out", str(data.parent / "out"), *options]) == 0
    return data.parent / "out"


def test_the_verdicts_follow_from_the_scores(finished):
    claims = {claim["id"]: claim for claim in json.loads((finished / "claims.json").read_text())}
    scores = pd.read_csv(finished / "scores.csv").query("scenario == 'main'")
    losses = scores.groupby("model").log_loss.mean()
    assert set(losses.index) == set(RIVALS)
    gain = 1 - losses.sfl / losses.mlp_small
    assert claims["gate_beats_concatenation"]["estimate"] == pytest.approx(gain)
    for claim in claims.values():
        low, high = claim["interval"]
        assert (claim["verdict"] == "supported") == (low > 0.05)
        assert (claim["verdict"] == "not supported") == (high < 0.05)
    assert claims["clusters_more_than_languages"]["estimate"] > 0.05


def test_the_report_opens_with_every_verdict_and_gives_reasons_for_skips(finished):
    pages = [" ".join(p.extract_text().split()) for p in PdfReader(finished / "report.pdf").pages]
    assert all(c["claim"] in pages[0] for c in json.loads((finished / "claims.json").read_text()))
    assert "The corpus is in one language already" in " ".join(pages)


def test_a_new_audit_resumes_from_the_cache(data, finished, tmp_path_factory):
    from sfl_lyrics.storage.cache import cache_folder

    before = {path: path.stat().st_mtime_ns for path in cache_folder().glob("stages/run_rival*")}
    Audit([str(data)], load_settings(overrides=QUICK)).runs("main")
    assert before
    assert {p: p.stat().st_mtime_ns for p in cache_folder().glob("stages/run_rival*")} == before


def test_an_artist_split_keeps_artists_apart(data):
    audit = Audit([str(data)], load_settings(overrides=["audit.label=Hit"]))
    _, split = SCENARIOS["artist_split"].design(audit, 0)
    artists = audit.songs.artist_key.to_numpy()
    assert not set(artists[split.train]) & set(artists[split.test])
    assert audit.task.y.tolist() == (audit.songs.label == "yes").tolist()
    assert audit.supported(["clustered_on_training"]) == []


@pytest.mark.parametrize(("label", "message"), [("theme", "two classes"), ("hti", "'hit'")])
def test_an_unusable_label_is_named(data, label, message):
    with pytest.raises(ValueError, match=message):
        Audit([str(data)], load_settings(overrides=[f"audit.label={label}"])).runs("main")
