"""Archetypes and the atlas, on synthetic vectors whose structure is known."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.cluster.hierarchy import fcluster, ward
from sklearn.metrics import adjusted_mutual_info_score, adjusted_rand_score

from sfl_lyrics import Archetypes
from sfl_lyrics.catalogue.archetypes.atlas import Atlas
from sfl_lyrics.catalogue.archetypes.partition import _merged
from sfl_lyrics.embedding.word_vectors import unit
from sfl_lyrics.errors import InputError


def clouds(n=300, k=4, noise=0.5, width=32, seed=0):
    random = np.random.default_rng(seed)
    themes = np.arange(n) % k
    return random.normal(size=(k, width))[themes] + noise * random.normal(size=(n, width)), themes


def continuum(n=4000, k=14):
    """Every song has some of every theme, so there are no gaps, and its largest is the truth."""
    random = np.random.default_rng(0)
    amounts = random.exponential(size=(n, k))
    axes = np.linalg.qr(random.normal(size=(48, k)))[0].T
    return amounts @ axes + 0.45 * random.normal(size=(n, 48)), amounts.argmax(axis=1)


def test_separate_groups_are_found_and_numbered_by_size():
    vectors, themes = clouds()
    kept = (themes > 0) | (np.arange(300) < 80)
    found = Archetypes().fit(vectors[kept])
    assert adjusted_rand_score(found.labels_, themes[kept]) == 1
    assert np.bincount(found.labels_).tolist() == [75, 75, 75, 20]
    assert found.names_[3] == "archetype 3"
    assert all(set(found.labels_[rows]) == {label} for label, rows in found.typical_.items())


def test_a_continuum_gives_its_themes_whatever_the_seed():
    vectors, themes = continuum()
    one, other = (Archetypes(seed=seed).fit(vectors) for seed in (0, 1))
    assert adjusted_rand_score(one.labels_, other.labels_) > 0.95
    right = np.array([np.bincount(themes[one.labels_ == k]).argmax() for k in one.names_])
    assert set(right) == set(range(14)) and len(right) <= 16
    right = right[one.labels_] == themes
    assert right.mean() > 0.7
    assert right[one.strengths_ > 0.9].mean() > right[one.strengths_ < 0.6].mean() + 0.3


@pytest.mark.parametrize("told", [True, False])
def test_archetypes_are_not_the_languages(told):
    vectors, themes = clouds(k=3)
    languages = np.repeat([0, 1], 150)
    vectors += 6 * np.random.default_rng(1).normal(size=(2, 32))[languages]
    lines = np.array(["I carry the lantern home tonight", "Eu levo a lanterna pra casa hoje"])
    given = (
        {"languages": np.array(["en", "pt"])[languages]} if told else {"texts": lines[languages]}
    )
    found = Archetypes().fit(vectors, **given)
    assert adjusted_rand_score(found.predict(vectors), themes) == 1
    assert adjusted_mutual_info_score(Archetypes().fit(vectors).labels_, languages) > 0.5
    assert len(set(found.names_.values())) == 3


@settings(max_examples=15)
@given(st.integers(2, 12), st.integers(0, 40), st.integers(2, 40), st.sampled_from([0.1, 9]))
def test_the_count_asked_for_is_the_count_given(count, extra, width, noise):
    vectors, _ = clouds(5 * count + extra, 3, noise, width)
    assert set(Archetypes(count).fit(vectors).labels_) == set(range(count))


def test_a_song_of_very_few_words_is_not_typical():
    vectors, _ = clouds(40)
    texts = ["carry the lantern home tonight"] * 40
    best = Archetypes().fit(vectors, texts).typical_[0][0]
    texts[best] = "carry carry carry"
    assert Archetypes().fit(vectors, texts, ["en"] * 40).typical_[0][-1] == best


def test_merging_is_wards():
    points = unit(np.random.default_rng(0).normal(size=(25, 6)))
    groups = fcluster(ward(points), 4, "maxclust")
    wanted = unit(np.array([points[groups == group].sum(axis=0) for group in range(1, 5)]))
    assert np.allclose((wanted @ _merged(points, np.arange(25), 4).T).max(axis=1), 1)


@pytest.mark.parametrize("n", [0, 1, 5, 9])
def test_too_few_songs_are_told_the_least(n):
    with pytest.raises(InputError, match=f"at least 10 different songs.* are {n}"):
        Archetypes().fit(clouds(n)[0])


@pytest.mark.parametrize("n", [10, 21, 22])
def test_a_few_songs_get_a_result(n):
    found = Archetypes().fit(np.random.default_rng(0).normal(size=(n, 384)))
    assert len(found.labels_) == n
    assert set(found.labels_) == set(found.names_) >= {0, 1}


def test_copies_and_order_change_nothing():
    vectors, _ = clouds(noise=4)
    order = np.random.default_rng(0).permutation(400)
    with_copies = np.vstack([vectors, vectors[[7] * 100]])
    found = Archetypes().fit(vectors)
    assert np.array_equal(
        Archetypes().fit(with_copies[order]).labels_, found.predict(with_copies)[order]
    )
    with pytest.raises(InputError, match="there are 1"):
        Archetypes().fit(vectors[[7] * 100])


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda x: Archetypes(1).fit(x), "2 to 100"),
        (lambda x: Archetypes(2.5).fit(x), "2 to 100"),
        (lambda x: Archetypes(20).fit(x), "at least 100"),
        (lambda x: Archetypes().fit(["a song"] * 20), "Pass embeddings"),
        (lambda x: Archetypes().fit(x[0]), "shape"),
        (lambda x: Archetypes().fit(np.vstack([x, x[:1] * np.nan])), "Embedding 40"),
        (lambda x: Archetypes().fit(x, ["a song"]), "40 embeddings but 1 texts"),
        (lambda x: Archetypes().predict(x), "Call fit"),
        (lambda x: Archetypes().fit(x).predict(x[:, :5]), "n_songs, 32"),
    ],
)
def test_bad_input_is_named(call, message):
    with pytest.raises(InputError, match=message):
        call(clouds(40)[0])


def test_songs_beyond_the_layouts_sample_land_in_their_own_cloud():
    vectors, themes = clouds()
    atlas = Atlas.fit(unit(vectors), np.eye(4)[themes], max_songs=150)
    assert len(atlas.anchors) <= 154
    places = atlas.place(unit(vectors), themes)
    closest = np.linalg.norm(places[:, None] - atlas.places, axis=2).argmin(axis=1)
    assert np.array_equal(atlas.labels[closest], themes)
    assert len(np.unique(places, axis=0)) == 300
