import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats
from sklearn import metrics
from sklearn.calibration import calibration_curve
from sklearn.preprocessing import StandardScaler

from sfl_lyrics import InputError, expected_calibration_error
from sfl_lyrics.evaluation.calibration import ece_floor, reliability_curve, top_label_ece
from sfl_lyrics.evaluation.intervals import (
    Interval,
    corrected_mean,
    finding,
    relative_gain,
    verdict,
)
from sfl_lyrics.evaluation.metrics import score
from sfl_lyrics.evaluation.splits import holdout, linked_groups, split_songs
from sfl_lyrics.evaluation.trial import Task
from sfl_lyrics.features.scaling import SideScaler

seeds = st.integers(0, 10_000)


def test_a_probability_of_one_belongs_to_the_top_bin():
    assert expected_calibration_error([1, 0], [0.95, 1.0]) == pytest.approx(0.475)


def test_errors_of_the_positive_class_cancel_in_the_top_label():
    y, p = np.repeat([1, 0, 1, 0], [4, 6, 8, 2]), np.repeat([0.3, 0.7], 10)
    assert expected_calibration_error(y, p) == pytest.approx(0.1)
    assert top_label_ece(y, p) == pytest.approx(0)


@given(seeds, st.integers(1, 20), st.sampled_from([("width", "uniform"), ("mass", "quantile")]))
def test_reliability_matches_scikit_learn(seed, n_bins, kinds):
    rng = np.random.default_rng(seed)
    n = 2 * 3 * 5 * 7 * 4  # no quantile falls on a point, where conventions differ
    y, p = rng.integers(0, 2, n), rng.random(n)
    observed, predicted = calibration_curve(y, p, n_bins=n_bins, strategy=kinds[1])
    curve = reliability_curve(y, p, n_bins, bins=kinds[0])
    np.testing.assert_allclose(curve[["observed", "predicted"]].T, [observed, predicted])


def test_bin_intervals_are_wilson_intervals():
    curve = reliability_curve([1] * 3 + [0] * 9, [0.25] * 12)
    expected = stats.binomtest(3, 12).proportion_ci(method="wilson")
    assert (curve.low[0], curve.high[0]) == pytest.approx(tuple(expected))


@pytest.mark.parametrize(
    ("y", "p"), [([], []), ([0, 1], [0.5]), ([0, 2], [0.1, 0.2]), ([0], [1.2]), ([0], [np.nan])]
)
def test_ece_refuses_what_is_no_probability(y, p):
    with pytest.raises(InputError):
        expected_calibration_error(y, p)


@pytest.mark.parametrize("options", [{"bins": "quantile"}, {"n_bins": 2.5}, {"n_bins": 0}])
def test_ece_refuses_bins_that_it_does_not_have(options):
    with pytest.raises(InputError, match="bins"):
        expected_calibration_error([0, 1], [0.2, 0.7], **options)


def test_the_floor_of_one_bin_is_the_mean_deviation_of_a_coin():
    floor = ece_floor(np.full(400, 0.5), draws=400)
    assert floor == pytest.approx(0.5 / 20 * np.sqrt(2 / np.pi), rel=0.1)


@given(seeds)
def test_splits_are_stratified_and_keep_groups_whole(seed):
    rng = np.random.default_rng(seed)
    groups = rng.integers(0, 600, 1000)
    y = (groups % 4 == 0).astype(int)
    split = split_songs(y, groups, seed=seed)
    parts = [split.fit, split.validation, split.test]
    assert sorted(np.concatenate(parts)) == list(range(1000))
    assert sum(len(set(groups[rows])) for rows in parts) == len(set(groups))
    assert len(split.test) == pytest.approx(200, abs=8)
    assert y[split.test].mean() == pytest.approx(y.mean(), abs=0.02)


def test_a_hundred_copies_stay_in_training():
    groups = np.r_[np.zeros(100, int), np.arange(1, 301)]
    kept, held = holdout(np.arange(400) // 200, groups)
    assert set(range(100)) <= set(kept)
    assert len(held) == 80


def test_a_tiny_class_gets_a_message():
    with pytest.raises(InputError, match="50 and 2 different songs"):
        split_songs(np.repeat([0, 1], [50, 2]), np.arange(52))


def test_groups_follow_chains():
    assert linked_groups(list("aabbc"), [0, 1, 1, 2, 3]).tolist() == [0, 0, 0, 0, 1]


def test_scaling_matches_scikit_learn_on_training_rows():
    rng = np.random.default_rng(0)
    deep, side = rng.normal(3, 2, (100, 5)).astype("f"), rng.normal(size=(100, 4))
    y, rows = np.arange(100) % 2, np.arange(100)
    split = split_songs(y, rows)
    trial = Task(deep, side, rows.astype(str), y, rows).trial(split, 0)
    both = np.hstack([deep, side])
    expected = StandardScaler().fit(both[split.train]).transform(both)
    np.testing.assert_allclose(trial.columns(rows), expected, atol=1e-5)


def test_a_filled_gap_is_no_flag_and_ignores_its_batch():
    table = np.random.default_rng(0).integers(0, 100, (4000, 2)).astype(float)
    table[1500:, 0], table[:, 1] = np.nan, np.nan
    keys, scaler = [f"song {i}" for i in range(4000)], SideScaler.fit(table)
    scaled = scaler.transform(table, keys)
    assert stats.ks_2samp(scaled[:1500, 0], scaled[1500:, 0]).pvalue > 0.05
    assert not scaled[:, 1].any()
    np.testing.assert_array_equal(scaler.transform(table[-1:], keys[-1:]), scaled[-1:])


def test_no_loss_falls_by_more_than_all_of_it():
    gain = relative_gain([0.1, 0.9, 0.2], [1, 1, 1])
    assert gain.low < gain.estimate == pytest.approx(0.6)
    assert gain.high == 1


def test_the_corrected_interval_worked_by_hand():
    # mean 2, s = 1, error = sqrt(1/3 + 1/4), and t = 4.303 for 2 degrees of freedom
    assert corrected_mean([1, 2, 3]) == pytest.approx((2, 2 - 3.2862, 2 + 3.2862), abs=1e-3)


@pytest.mark.parametrize(
    ("losses", "expected"),
    [
        ([0.70, 0.72, 0.69, 0.71, 0.70], "supported"),
        ([0.99, 1.00, 0.98, 0.99, 1.00], "not supported"),
        ([1.50, 1.40, 1.60, 1.50, 1.45], "not supported"),
        ([0.70, 1.10, 0.80, 1.05, 0.90], "inconclusive"),
    ],
)
def test_verdicts_on_fixed_scores(losses, expected):
    assert verdict(relative_gain(losses, [1.0] * 5), margin=0.05) == expected


@pytest.mark.parametrize("n_classes", [2, 3, 7])
def test_scores_match_scikit_learn(n_classes):
    rng = np.random.default_rng(n_classes)
    p = rng.dirichlet(np.ones(n_classes), 300)
    y = np.array([rng.choice(n_classes, p=row) for row in p])
    given, decision = p[:, 1] if n_classes == 2 else p, p.argmax(axis=1)
    expected = {
        "accuracy": metrics.accuracy_score(y, decision),
        "macro_f1": metrics.f1_score(y, decision, average="macro"),
        "mcc": metrics.matthews_corrcoef(y, decision),
        "brier": metrics.brier_score_loss(y, given),
        "log_loss": metrics.log_loss(y, given),
        "ece": expected_calibration_error(
            *((y, given) if n_classes == 2 else (y == decision, p.max(1)))
        ),
    }
    assert score(y, given) == pytest.approx(expected)


@pytest.mark.parametrize(
    ("low", "high", "expected"),
    [
        (0.06, 0.2, "better"),
        (-0.04, 0.04, "equivalent"),
        (-0.2, -0.06, "worse"),
        (-0.2, 0.01, "unresolved"),
        (0.01, 0.2, "unresolved"),
    ],
)
def test_a_finding_tells_a_tie_from_a_loss(low, high, expected):
    assert finding(Interval((low + high) / 2, low, high), margin=0.05) == expected


def test_one_probability_a_song_cannot_score_three_classes():
    with pytest.raises(InputError, match="every class"):
        score([0, 1, 2], [0.1, 0.2, 0.3])
