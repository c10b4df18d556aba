"""Groups of duplicates against the exact Jaccard similarity, and artist keys."""

import random
from itertools import combinations

import pandas as pd
import pytest

from sfl_lyrics.cli import main
from sfl_lyrics.commands.list_duplicates import find_duplicates
from sfl_lyrics.corpus.duplicates import artist_key, duplicate_groups, match_songs


def random_song(rng):
    return [f"w{rng.randrange(500)}" for _ in range(150)]


def jaccard(a, b):
    a, b = ({tuple(words[i : i + 3]) for i in range(len(words) - 2)} for words in (a, b))
    return len(a & b) / len(a | b)


def test_groups_follow_the_exact_similarity():
    rng = random.Random(0)
    songs = []
    for kept in [140, 100, 60, 45, 30, 10] * 5:
        original = random_song(rng)
        songs += [original, original[:kept] + random_song(rng)[kept:]]
    groups, similarity = match_songs(" ".join(words) for words in songs)
    for i, j in combinations(range(len(songs)), 2):
        assert (groups[i] == groups[j]) == (jaccard(songs[i], songs[j]) >= 0.2)
    exact = [jaccard(songs[i], songs[i ^ 1]) for i in range(len(songs))]
    assert similarity.tolist() == pytest.approx([j if j >= 0.2 else 0 for j in exact])
    assert len(set(groups)) == 45


def test_a_cover_that_changes_every_fifth_word_is_found():
    original = random_song(random.Random(2))
    cover = ["she" if i % 5 == 0 else word for i, word in enumerate(original)]
    assert 0.2 < jaccard(original, cover) < 0.3
    assert duplicate_groups([" ".join(original), " ".join(cover)]).tolist() == [0, 0]


def test_a_medley_does_not_join_its_songs():
    rng = random.Random(3)
    one, other = random_song(rng), random_song(rng)
    songs = [one, one[:130] + other[:100], other]
    assert duplicate_groups(map(" ".join, songs)).tolist() == [0, 0, 1]


def test_short_songs_are_not_joined_by_one_phrase():
    texts = ["oh yeah oh yeah come on now row the boat", "oh yeah oh yeah come on now lift it up"]
    assert 0.2 < jaccard(*map(str.split, texts)) < 0.5
    assert duplicate_groups(texts).tolist() == [0, 1]


@pytest.mark.parametrize(
    "texts",
    [
        ["I’m rowing — and singing, “home”", "im rowin' and singin' home"],
        ["把灯笼带回家，越过礁石和浪花", "把灯笼\n带回家越过礁石\n和浪花"],
    ],
)
def test_spelling_and_layout_do_not_matter(texts):
    assert match_songs(texts).similarity.tolist() == [1, 1]


def test_the_command_lists_only_twins_group_by_group(tmp_path):
    rng = random.Random(4)
    a, b, c = (random_song(rng) for _ in range(3))
    lyrics = [*map(" ".join, [a, b, c, b, a[:77]]), "", ""]
    songs, out = tmp_path / "songs.csv", tmp_path / "twins.csv"
    pd.DataFrame({"title": list("ABCDEFG"), "lyrics": lyrics}).to_csv(songs, index=False)
    for _ in range(2):  # its own output may be replaced
        assert main(["duplicates", str(songs), "--out", str(out)]) == 0
    for table in (pd.read_csv(out), find_duplicates(songs)):
        assert list(table) == ["row", "title", "artist", "duplicate_group", "similarity"]
        assert table["title"].tolist() == list("AEBD")
        assert table["similarity"].tolist() == [round(75 / 148, 3)] * 2 + [1, 1]
    before = songs.read_bytes()
    assert main(["duplicates", str(songs), "--out", str(songs)]) != 0
    assert songs.read_bytes() == before


def test_a_catalogue_without_twins_gives_an_empty_table(tmp_path):
    (tmp_path / "songs.csv").write_text("lyrics\nRow the boat\n")
    assert main(["duplicates", str(tmp_path / "songs.csv"), "--out", str(tmp_path / "t.csv")]) == 0
    assert pd.read_csv(tmp_path / "t.csv").shape == (0, 5)


def test_a_hundred_copies_among_three_hundred_others():
    rng = random.Random(1)
    hit = " ".join(random_song(rng))
    texts = [f"{hit.upper()}, take {i // 2}!" for i in range(100)]
    groups = duplicate_groups(texts + [" ".join(random_song(rng)) for _ in range(300)])
    assert groups.tolist() == [0] * 100 + list(range(1, 301))


def test_empty_and_tiny_texts():
    assert duplicate_groups([]).tolist() == []
    assert duplicate_groups(["", "", "row", "Row!", "sail"]).tolist() == [0, 1, 2, 2, 3]
    assert duplicate_groups(["?!", "row on", "Row on.", "on row", "\ud83d"]).tolist()[:4] == [
        0,
        1,
        1,
        2,
    ]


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
