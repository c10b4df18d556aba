import sys

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import sparse
from sklearn import metrics
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import Ridge

from sfl_lyrics import InputError
from sfl_lyrics.catalogue.classifier import ridge as ridge_module
from sfl_lyrics.catalogue.classifier.blend import fit_blend, log_probabilities, prior_logits
from sfl_lyrics.catalogue.classifier.decisions import HeldOut, conformity, set_threshold
from sfl_lyrics.catalogue.classifier.labels import read_targets
from sfl_lyrics.catalogue.classifier.ngrams import Vocabulary, character_grams, word_grams
from sfl_lyrics.catalogue.classifier.ridge import PENALTIES, naive_bayes, ridge
from sfl_lyrics.catalogue.classifier.validation import score_models
from sfl_lyrics.catalogue.classifier.views import describe_side, side_table, without_repeats
from sfl_lyrics.corpus.demo import demo_corpus
from sfl_lyrics.evaluation.intervals import group_weights
from sfl_lyrics.evaluation.splits import deal_folds, group_songs, split_songs


def one_hot(labels):
    return pd.get_dummies(pd.Series(labels)).to_numpy(bool)


def targets(labels, **options):
    songs = pd.DataFrame({"lyrics": [f"song {n}" for n in range(len(labels))], "status": "ok"})
    return read_targets(songs, labels, **options)


def test_character_weights_are_scikit_learns():
    texts = list(demo_corpus(30)["lyrics"])
    grams = [character_grams(text) for text in texts]
    ours = Vocabulary.fit(grams).matrix(grams)

    def runs(text):
        return [text[i : i + n] for n in (2, 3, 4) for i in range(len(text) - n + 1)]

    theirs = TfidfVectorizer(analyzer=runs, binary=True, min_df=2)
    theirs = theirs.fit_transform([f"\n{text}\n" for text in texts])
    np.testing.assert_allclose((ours @ ours.T).toarray(), (theirs @ theirs.T).toarray(), atol=0.01)


@given(st.text())
def test_any_text_has_sorted_distinct_hashes(text):
    for grams in (word_grams(text), character_grams(text)):
        assert len(grams) and (np.diff(grams) > 0).all()


@pytest.mark.parametrize("form", ["dense", "kernel matrix", "products", "products without torch"])
def test_ridge_is_scikit_learns_on_every_fold_and_penalty(form, monkeypatch):
    rng = np.random.default_rng(0)
    x = (rng.random((150, 400)) < rng.random(400) ** 6).astype(np.float32)
    truth, folds = one_hot(rng.integers(3, size=150)), np.arange(150) % 3
    trained = np.array([folds != 0, folds != 1, folds >= 0])
    monkeypatch.setattr(ridge_module, "_COLUMNS_AT_ONCE", 6)
    if form.endswith("without torch"):
        monkeypatch.setitem(sys.modules, "torch", None)
    if form.startswith("products"):
        monkeypatch.setattr(ridge_module, "_MOST_FOR_A_MATRIX", 0)
    scorer = ridge(x if form == "dense" else sparse.csr_matrix(x), truth, trained)
    for index, penalty in enumerate(PENALTIES):
        for rows in trained:
            theirs = Ridge(penalty * x.var(axis=0).sum() * rows.mean()).fit(x[rows], truth[rows])
            expected = theirs.predict(x) - truth[rows].mean(axis=0)
            np.testing.assert_allclose(scorer.held_out[index, ~rows], expected[~rows], atol=0.01)
        whole = x @ scorer.weights[index] + scorer.offsets[index]
        np.testing.assert_allclose(whole, expected, atol=0.01)


@pytest.mark.parametrize("learner", [ridge, naive_bayes])
def test_held_out_scores_do_not_depend_on_held_out_labels(learner):
    x = sparse.random(60, 40, 0.3, "csr", np.float32, random_state=0)
    truth, rows = one_hot(np.arange(60) % 3), np.arange(60) >= 15
    changed = np.where(rows[:, None], truth, [True, False, False])
    first, second = (
        learner(x, t, np.array([rows, rows | True])).held_out for t in (truth, changed)
    )
    assert first[:, ~rows].std() > 0.01
    np.testing.assert_allclose(first, second, atol=1e-5)


@pytest.mark.parametrize("multi_label", [False, True])
def test_the_blend_recovers_planted_probabilities(multi_label):
    rng = np.random.default_rng(1)
    logits = rng.normal(size=(4000, 4)) * 1.5 + [0, -1, -1, -2]
    real = np.exp(log_probabilities(logits, multi_label))
    truth = rng.random(real.shape) < real if multi_label else rng.multinomial(1, real) > 0
    scores = np.stack([logits / 7 + 3, rng.normal(size=logits.shape)])
    prior = prior_logits(truth, multi_label)
    blend, crossed = fit_blend(scores, truth, np.arange(4000) % 10, prior, multi_label)
    for p in (crossed, np.exp(log_probabilities(blend.logits(scores), multi_label))):
        assert np.abs(p - real).mean() < 0.02


def test_conformal_threshold_on_paper():
    scores = np.arange(1, 20) / 20
    assert set_threshold(scores, 0.9) == 0.1  # the second smallest of 19
    assert set_threshold(scores, 0.96) == 0  # 19 songs cannot vouch for 96%
    p, tags = np.array([[0.9, 0.2, 0.1]] * 2), np.array([[1, 1, 0], [0, 0, 0]], bool)
    assert conformity(p, tags).tolist() == [0.2, 1]


def test_each_class_reaches_the_precision_though_one_is_overrated():
    rng = np.random.default_rng(0)
    sad = rng.random(12_000)
    is_sad = rng.random(12_000) < np.where(sad > 0.5, sad - 0.15, sad)
    p, truth = np.column_stack([1 - sad, sad]), one_hot(is_sad)
    held_out, p, is_sad = HeldOut.of(p[:2000], truth[:2000]), p[2000:], is_sad[2000:]
    accepted, says_sad = held_out.accepted(p, 0.7, False), p[:, 1] > 0.5
    assert is_sad[says_sad].mean() < 0.65 < 0.7 < is_sad[accepted & says_sad].mean()
    assert accepted[~says_sad].mean() > 0.9 > accepted[says_sad].mean() > 0.2
    assert not held_out.accepted(p, 0.95, False)[says_sad].any()


def test_a_song_is_accepted_only_if_it_has_tags_and_all_of_them_pass():
    held_out = HeldOut.of(np.full((100, 2), 0.9), np.arange(100)[:, None] < [100, 50])
    new = np.array([[0.95, 0.1], [0.95, 0.95], [0.6, 0.1], [0.1, 0.1]])
    assert held_out.accepted(new, 0.9, True).tolist() == [True, False, False, False]


LINES = st.lists(st.sampled_from(["row", "row home", "the tide", "la la", ""]), min_size=1)


@given(LINES, st.integers(0, 9))
def test_lines_that_are_sung_again_leave_no_trace(lines, start):
    song, again = "\n".join(lines), "\n".join(lines[start:])
    assert without_repeats(f"{song}\n\n{again}\n{song}") == without_repeats(song)
    assert set(without_repeats(song).split()) == set(song.split())


def test_scores_are_scikit_learns():
    rng = np.random.default_rng(0)
    p, y = rng.dirichlet(np.ones(4), 200), rng.integers(4, size=200)
    card = score_models({"m": p}, one_hot(y), group_weights(range(200)), False)
    scores, chosen = card["scores"]["m"], p.argmax(axis=1)
    expected = {
        "accuracy": metrics.accuracy_score(y, chosen),
        "macro_f1": metrics.f1_score(y, chosen, average="macro"),
        "log_loss": metrics.log_loss(y, p),
        "brier": metrics.brier_score_loss(y, p),
    }
    for name, value in expected.items():
        assert scores[name]["low"] < scores[name]["value"] < scores[name]["high"]
        assert scores[name]["value"] == pytest.approx(value)


def test_copies_within_groups_do_not_narrow_the_interval():
    rng = np.random.default_rng(0)
    p, truth = rng.dirichlet(np.ones(2), 40), one_hot(rng.integers(2, size=40))
    once, often = (
        score_models({"m": p[rows]}, truth[rows], group_weights(rows), False)["scores"]["m"]
        for rows in (np.arange(40), np.arange(400) % 40)
    )
    assert once["log_loss"] == pytest.approx(often["log_loss"])


@given(st.lists(st.tuples(st.integers(0, 30), st.integers(0, 3)), min_size=1), st.integers(0, 9))
def test_no_group_is_split(songs, seed):
    groups, labels = np.array(songs).T
    folds = deal_folds(groups, one_hot(labels), 5, seed)
    assert pd.Series(folds).groupby(groups).nunique().max() == 1
    assert set(folds) <= set(range(5))


@pytest.mark.parametrize("n_classes", [1, 2, 5, 20])
def test_few_groups_still_spread_over_the_folds(n_classes):
    groups = np.arange(200) // 10
    sizes = np.bincount(deal_folds(groups, one_hot(groups % n_classes), 5))
    assert len(sizes) == 5 and 20 <= sizes.min() <= sizes.max() <= 60


def test_a_split_of_many_classes_trains_on_all_of_them():
    y = np.repeat([0, 1, 2], [40, 40, 2])
    assert set(y[split_songs(y, np.arange(82)).fit]) == {0, 1, 2}


ROWS = np.arange(200)


@pytest.mark.parametrize(
    ("artists", "copies", "labels", "way"),
    [
        (ROWS // 5, ROWS % 190, ROWS % 2, "artist and duplicate"),
        (ROWS // 4, (ROWS + 1) // 2, ROWS % 2, "duplicate and first artist"),
        (ROWS * 0, ROWS // 2, ROWS % 2, "duplicate only, not by artist"),
        (ROWS // 10, ROWS // 2, ROWS // 10, "duplicate only, not by artist"),
    ],
)
def test_grouping_is_the_strictest_that_leaves_something_to_learn(artists, copies, labels, way):
    songs = pd.DataFrame({"artist": artists, "artist_key": artists, "duplicate_group": copies})
    groups, name = group_songs(songs, one_hot(labels))
    assert name == way
    assert pd.Series(groups).groupby(copies).nunique().max() == 1


@pytest.mark.parametrize(
    ("cells", "classes", "multi_label"),
    [
        ([1990.0, 200.0, np.nan], [200, 1990], False),
        ([True, False, None], [False, True], False),
        ([" pop", "pop ", "NA", "None", "Not Available", ""], ["NA", "None", "pop"], False),
        ([1, "1", "Folk, World"], ["1", "Folk, World"], False),
        (["a; b", "b|c", "['c', \"d'e\"]", "[]", ["a"]], ["a", "b", "c", "d'e"], True),
        ([np.array([2, 10]), (2,)], [2, 10], True),
        (["R&amp;B", "R&B", "pop"], ["R&B", "pop"], False),
        (["Hip-Hop|Rap", "pop"], ["Hip-Hop|Rap", "pop"], False),
        (["Pop; soul", "pop", "pop|SOUL", "soul"], ["pop", "soul"], True),
    ],
)
def test_labels_as_people_keep_them(cells, classes, multi_label):
    found = targets(cells * 10)
    assert (found.classes, found.multi_label) == (classes, multi_label)
    assert [type(label) for label in found.classes] == [type(label) for label in classes]


def test_tags_from_a_table_and_labels_that_only_look_like_tags():
    table = pd.DataFrame({"sad": [1, 0, 0] * 10, "fast": [1, 1, 0] * 10})
    found = targets(table)
    assert found.classes == ["fast", "sad"]
    assert np.array_equal(found.truth, table[found.classes])
    assert targets(["R|B", "pop"] * 10, multi_label=True).classes == ["B", "R", "pop"]
    assert targets(["a; b", "a"] * 10, multi_label=False).classes == ["a", "a; b"]


def test_one_odd_cell_does_not_make_tags_and_the_decision_is_said():
    found = targets(["pop", "rock"] * 99 + ["ska", "pop; rock"])
    assert (found.classes, found.multi_label) == (["pop", "pop; rock", "rock", "ska"], False)
    assert "one class a song. Cells with several parts: 1. --tags" in found.notes[0]


def test_spellings_are_one_class_with_a_note():
    found = targets(["Pop"] * 10 + ["pop"] * 3 + ["rock"] * 9 + [" rock "])
    assert found.classes == ["Pop", "rock"] and found.truth.sum(axis=0).tolist() == [13, 10]
    assert "Spellings taken as one: 'Pop' = 'pop', 'rock' = ' rock '." in found.notes


@pytest.mark.parametrize(
    ("labels", "message"),
    [
        (["pop"] * 30, "two classes"),
        (["pop"] * 30 + ["ska"] * 2, "'ska' \\(2\\)"),
        (list(range(101)), "101 different values"),
        ([None] * 30, "30 without a label"),
        ([f"a{n}; a{n + 1}" for n in range(30)], "No tag"),
        (np.full((30, 2), 0.5), "only 0 and 1"),
    ],
)
def test_labels_that_cannot_be_learned(labels, message):
    with pytest.raises(InputError, match=message):
        targets(labels)


def test_side_columns_read_alike_however_they_are_typed():
    old = pd.DataFrame({"live": [True, False] * 2, "bpm": ["90", "NA", "120,5", "100"]})
    side = describe_side(old, ["live", "BPM"])
    new = pd.DataFrame({"live": ["TRUE", "false", None], "bpm": [90, 120.5, np.inf]})
    np.testing.assert_array_equal(side_table(new, side), [[0, 1, 90], [1, 0, 120.5], [np.nan] * 3])
    with pytest.raises(InputError, match="'fast'"):
        side_table(new.assign(bpm="fast"), side)
