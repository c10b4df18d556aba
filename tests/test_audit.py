"""Each measure behind a verdict, on synthetic songs for which the answer is known."""

import json
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from pypdf import PdfReader
from scipy import stats
from scipy.special import entr
from sklearn.metrics.pairwise import cosine_similarity
from sklearn.preprocessing import normalize

from sfl_lyrics.cli import main
from sfl_lyrics.commands.review import Review
from sfl_lyrics.corpus.demo import demo_corpus
from sfl_lyrics.errors import InputError
from sfl_lyrics.evaluation.intervals import finding, relative_gain
from sfl_lyrics.evaluation.metrics import log_loss, score
from sfl_lyrics.evaluation.splits import split_songs
from sfl_lyrics.evaluation.trial import Task
from sfl_lyrics.experiments.audit import Audit, toy_audit
from sfl_lyrics.experiments.benchmark import labelled_task
from sfl_lyrics.experiments.claims import CLAIMS, judge
from sfl_lyrics.experiments.planted import plant
from sfl_lyrics.experiments.scenarios import SCENARIOS, Unsupported, planted_feature
from sfl_lyrics.models import tuning
from sfl_lyrics.models.rivals import RIVALS, run_rival
from sfl_lyrics.models.tuning import Budget
from sfl_lyrics.reporting.audit_report import arithmetic
from sfl_lyrics.settings import load_settings
from sfl_lyrics.storage.cache import cache_folder


@pytest.fixture(scope="module", autouse=True)
def one_candidate():
    with pytest.MonkeyPatch.context() as patch:
        for grid in ("NETWORK_GRID", "BOOSTING_GRID"):
            patch.setattr(tuning, grid, getattr(tuning, grid)[:1])
        yield


def planted_trial(seed, n=3000, **strengths):
    deep, side = np.hsplit(np.random.default_rng(0).normal(size=(n, 12)).astype("f"), [8])
    rows = np.arange(n)
    task = plant(Task(deep, side, rows.astype(str), rows, rows), **strengths, seed=0)
    return task.trial(split_songs(task.y, rows, seed=seed), seed)


def pages(pdf):
    return [" ".join(page.extract_text().split()) for page in PdfReader(pdf).pages]


def verdicts(audit):
    return {claim["id"]: claim for claim in judge(audit)}


@pytest.mark.parametrize(("interaction", "expected"), [(4, "better"), (0, "equivalent")])
def test_the_gate_helps_only_with_a_true_interaction(interaction, expected):
    def loss(name, trial):
        p = run_rival(name, trial, Budget(learning_rate=0.05, max_epochs=6))["probability"]
        return log_loss(trial.y[trial.split.test], p)

    trials = [planted_trial(seed, text=1, interaction=interaction) for seed in range(4)]
    losses = ([loss(name, trial) for trial in trials] for name in ("sfl", "logistic_concatenated"))
    assert finding(relative_gain(*losses)) == expected


@pytest.mark.parametrize("name", RIVALS)
def test_no_rival_reads_the_test_labels_or_needs_every_class(name):
    found = []
    for shift in (0, 1):
        trial = planted_trial(0, n=100, text=3)
        trial.y[trial.y == 1] = 3
        trial.y[trial.split.fit[:9]], trial.y[trial.split.validation[0]] = 1, 2
        trial.y[trial.split.test] = (trial.y[trial.split.test] + shift) % 4
        found.append(run_rival(name, trial, Budget(max_epochs=1, trees=10))["probability"])
    assert found[0].shape == (len(trial.split.test), 4)
    np.testing.assert_allclose(found[0].sum(axis=1), 1, atol=1e-5)
    np.testing.assert_array_equal(*found)


def test_copies_do_not_spoil_a_forests_calibration():
    trial = planted_trial(0, n=1200, text=1)
    rows = np.r_[np.arange(1200), np.repeat(trial.split.train[:300], 2)]
    task = Task(trial.deep[rows], trial.side[rows], rows.astype(str), trial.y[rows], rows)
    split = replace(trial.split, fit=np.r_[trial.split.fit, np.arange(1200, len(rows))])
    grouped = task.trial(split, 0)
    by_group, by_song = (
        score(trial.y[split.test], run_rival("rf_sigmoid", t, Budget(trees=50))["probability"])
        for t in (grouped, replace(grouped, groups=None))
    )
    assert by_group["ece"] < 0.6 * by_song["ece"]
    assert by_group["log_loss"] < by_song["log_loss"]


def test_shuffling_finds_the_planted_feature():
    trial = planted_trial(0, n=600, feature=4, column=2)
    losses = run_rival("logistic_side", trial, Budget(), permute=True)["shuffled_loss"]
    assert losses[2] > 2 * np.delete(losses, 2).max()


@pytest.mark.parametrize(
    ("features", "expected"),
    [("pronoun_ratio,popularity", "pronoun_ratio"), ("popularity,rhyme_density", "rhyme_density")],
)
def test_a_planted_target_takes_its_feature_by_name(features, expected):
    audit = toy_audit(f"study.features={features}")
    audit.songs.loc[0, "popularity"] = np.nan
    task, _ = SCENARIOS["planted_feature"].design(audit, 0)
    assert planted_feature(audit) == expected
    assert np.corrcoef(task.y, audit.songs[expected])[0, 1] > 0.5


def test_planted_targets_get_students_interval_and_meet_the_mlp():
    audit = toy_audit()
    ours, theirs = (audit.scores("planted_4", model) for model in ("sfl", "mlp_small"))
    share = 1 - ours.mean() / theirs.mean()
    linear = share + ((1 - share) * theirs - ours) / theirs.mean()
    expected = stats.ttest_1samp(linear, 0).confidence_interval()
    assert audit.sfl_gain("planted_4", "mlp_small").low == pytest.approx(expected.low)


def test_within_one_language_the_feature_that_only_told_languages_apart_loses_its_lead():
    audit = toy_audit("audit.seeds=3")
    songs, english = audit.songs, audit.songs.detected_language == "en"
    songs["pronoun_ratio"] = 9.0 * english + songs.popularity / 9 - songs.lexical_diversity / 9
    songs["label"] = np.where(english & (songs.rhyme_density > -0.6), "yes", "no")
    task, _ = SCENARIOS["within_language"].design(audit, 0)
    assert task.texts.tolist() == songs.lyrics[english].tolist()
    claims = verdicts(audit)
    assert claims["pronoun_ratio_leads"]["estimate"] > 0
    assert claims["pronoun_ratio_leads_within_language"]["estimate"] < -1
    assert claims["features_discriminate_within_language"]["finding"] == "better"


def test_nothing_is_testable_on_random_labels_in_one_language():
    audit = toy_audit("audit.seeds=2")
    audit.songs["label"] = np.random.default_rng(1).choice(["a", "b", "c"], 400)
    audit.songs["detected_language"] = "en"
    claims = verdicts(audit)
    assert claims.pop("features_discriminate")["estimate"] < 0.02
    assert {(c["finding"], c["verdict"]) for c in claims.values()} == {
        ("untestable", "inconclusive")
    }
    assert "class shares" in claims["pronoun_ratio_leads"]["skipped"]
    assert "one language" in claims["pronoun_ratio_leads_within_language"]["skipped"]


def test_accuracy_is_the_share_of_errors_saved():
    audit, y = toy_audit("audit.seeds=2"), np.zeros(100)
    scores = {"sfl": (0.97, 0.1), "rf_concatenated": (0.9, 0.2), "prior": (0.5, 0.7)}
    audit.finished["main"] = pd.DataFrame(
        {"model": model, "seed": seed, "y": y, "accuracy": accuracy, "log_loss": loss}
        for model, (accuracy, loss) in scores.items()
        for seed in (0, 1)
    )
    assert CLAIMS["sfl_more_accurate"].estimate(audit).estimate == pytest.approx(0.7)
    audit.finished["main"]["accuracy"] = 0.99
    with pytest.raises(Unsupported, match="too few errors"):
        CLAIMS["sfl_more_accurate"].estimate(audit)


@pytest.fixture(scope="module")
def clustered():
    """Islands of 200, 120 and 80 songs. The first two are English, and the last is tightest."""
    audit = toy_audit("audit.label=", "audit.seeds=2", "hdbscan.min_cluster_floor=40")
    island = np.repeat([0, 1, 2], [200, 120, 80])
    noise = (
        np.random.default_rng(0).normal(size=(400, 30)) * np.where(island < 2, 0.1, 0.05)[:, None]
    )
    audit.embeddings = normalize(np.eye(30)[island] + noise).astype(np.float32)
    audit.songs["detected_language"] = np.where(island < 2, "en", "pt")
    audit.songs["lyrics"] = "row the boat " + audit.songs.lyrics
    return audit


def test_the_measures_of_clusters(clustered):
    claims = {name: claim["estimate"] for name, claim in verdicts(clustered).items()}
    assert claims["many_archetypes"] == pytest.approx(200 / 400)
    assert claims["many_archetypes_within_language"] == pytest.approx(120 / 320)
    first, last = (
        cosine_similarity(points)[np.triu_indices(len(points), 1)].mean()
        for points in (clustered.embeddings[:200], clustered.embeddings[320:])
    )
    assert claims["class_0_most_homogeneous"] == pytest.approx(first / last - 1, abs=1e-4)
    unexplained = 0.8 * (entr(200 / 320) + entr(120 / 320)) / np.log(2)
    assert claims["clusters_more_than_languages"] == pytest.approx(unexplained, abs=0.06)


def test_the_largest_language_is_clustered_anew(clustered):
    task, _ = SCENARIOS["within_language"].design(clustered, 0)
    assert task.y.tolist() == [0] * 200 + [1] * 120


def test_the_report_on_clusters(clustered, tmp_path):
    review = Review("demo", tmp_path, None, None, [])
    review.study = clustered
    first, *rest = pages(review.report())
    assert all(claim.claim in first for claim in CLAIMS.values())
    assert "What are the clusters?" in " ".join(rest)
    assert (review.table("stability").query("least_size == 40").same_class == 1).all()


def test_the_papers_arithmetic():
    sums = arithmetic()
    assert sums["table"][2][2:4] == ["0.9893", "0.9786"]
    assert (sums["best"], sums["ece_reduction"]) == ("10,138", "93%")


QUICK = ["sfl.max_epochs=1", "forest.trees=10", "audit.seeds=2", "audit.label=Theme", "plot.dpi=50"]
QUICK += ["study.features=rhyme_density,couplet_rhyme,popularity"]


@pytest.fixture(scope="module")
def data(tmp_path_factory):
    path = tmp_path_factory.mktemp("audit") / "songs.csv"
    demo_corpus(200).to_csv(path)
    return path


@pytest.fixture(scope="module")
def finished(data):
    options = [part for setting in QUICK for part in ("--set", setting)]
    assert main(["audit", str(data), "--out", str(data.parent / "out"), *options]) == 0
    return data.parent / "out"


def test_the_verdicts_on_many_classes_follow_from_the_scores(finished):
    claims = {claim["id"]: claim for claim in json.loads((finished / "claims.json").read_text())}
    scores = pd.read_csv(finished / "scores.csv").query("scenario == 'main'")
    losses = scores.groupby("model").log_loss.mean()
    assert set(losses.index) == set(RIVALS)
    assert losses.prior > 1
    gain = 1 - losses.sfl / losses.mlp_small
    assert claims["gate_beats_concatenation"]["estimate"] == pytest.approx(gain)
    for claim in claims.values():
        low, high = claim["interval"] or (np.nan, np.nan)
        assert (claim["verdict"] == "supported") == (claim["finding"] == "better") == (low > 0.05)
        assert (claim["verdict"] == "not supported") == (high < 0.05)


def test_the_report_opens_with_every_verdict_and_follows_the_features(finished):
    text = pages(finished / "report.pdf")
    assert all(claim.claim in text[0] for claim in CLAIMS.values())
    assert "The corpus is in one language already" in text[0]
    assert "rhyme density, couplet rhyme, popularity" in text[0]
    assert "couplet_rhyme" in pd.read_csv(finished / "tables/importance.csv").feature.tolist()


def test_a_new_audit_resumes_from_the_cache(data, finished):
    before = {path: path.stat().st_mtime_ns for path in cache_folder().glob("stages/run_rival*")}
    Audit([str(data)], load_settings(overrides=QUICK)).runs("main")
    assert before
    assert {p: p.stat().st_mtime_ns for p in cache_folder().glob("stages/run_rival*")} == before


def test_an_artist_split_keeps_artists_apart():
    audit = toy_audit()
    _, split = SCENARIOS["artist_split"].design(audit, 0)
    artists = audit.songs.artist_key.to_numpy()
    assert not set(artists[split.train]) & set(artists[split.test])
    assert audit.supported(["clustered_on_training"]) == []


@pytest.mark.parametrize(("label", "message"), [("lyrics", "at most 100"), ("thme", "'theme'")])
def test_an_unusable_label_is_named(data, label, message):
    with pytest.raises(InputError, match=message):
        Audit([str(data)], load_settings(overrides=[f"audit.label={label}"])).runs("main")


def test_the_benchmark_leaves_out_rare_classes():
    toy = toy_audit()
    toy.songs["label"] = np.repeat(["a", "b", "c"], [200, 49, 151])
    task, _ = labelled_task(toy)
    assert np.bincount(task.y).tolist() == [200, 151]
