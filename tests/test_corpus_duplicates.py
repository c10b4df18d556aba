"""Groups of duplicates against the exact Jaccard similarity, and artist keys."""

import random
from itertools import combinations

import pytest

from sfl_lyrics.corpus.duplicates import artist_key, duplicate_groups


def random_song(rng):
    return [f"w{rng.randrange(500)}" for _ in range(150)]


def jaccard(a, b):
    a, b = ({tuple(words[i : i + 3]) for i in range(len(words) - 2)} for words in (a, b))
    return len(a & b) / len(a | b)


def test_groups_follow_the_exact_similarity():
    rng = random.Random(0)
    songs = []
    for kept in [140, 130, 125, 60, 40, 10] * 5:
        original = random_song(rng)
        songs += [original, original[:kept] + random_song(rng)[kept:]]
    groups = duplicate_groups(" ".join(words) for words in songs)
    for i, j in combinations(range(len(songs)), 2):
        assert (groups[i] == groups[j]) == (jaccard(songs[i], songs[j]) > 0.5)
    assert len(set(groups)) == 45


def test_a_hundred_copies_among_three_hundred_others():
    rng = random.Random(1)
    hit = " ".join(random_song(rng))
    texts = [f"{hit.upper()}, take {i // 2}!" for i in range(100)]
    groups = duplicate_groups(texts + [" ".join(random_song(rng)) for _ in range(300)])
    assert groups.tolist() == [0] * 100 + list(range(1, 301))


def test_empty_and_tiny_texts():
    assert duplicate_groups([]).tolist() == []
    assert duplicate_groups(["", "", "row", "Row!", "sail"]).tolist() == [0, 1, 2, 2, 3]


@pytest.mark.parametrize(
    ("a", "b", "same"),
    [
        ("Café Três", "cafe-tres", True),
        ("Salt & Søot", "SALT AND SOOT", True),
        ("Artist 1", "Artist 2", False),
        ("종이배", "종이비", False),
        ("かみ", "がみ", False),
        ("???", "+++", False),
    ],
)
def test_artist_keys(a, b, same):
    assert (artist_key(a) == artist_key(b)) == same
