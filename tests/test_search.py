"""`LyricsIndex`, and the command `search`. All the songs are made up."""

import math
from collections import Counter
from itertools import pairwise

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from sfl_lyrics import InputError, LyricsIndex
from sfl_lyrics.catalogue.search.terms import TermIndex, count_terms
from sfl_lyrics.cli import main
from sfl_lyrics.corpus.demo import demo_corpus

LANTERN = (
    "Carry the lantern home\nOver the rocks and foam\nNobody walks alone\nUnder a sky of stone"
)
OWN = [
    ("Overture", "The Paper Boats", "[Instrumental]"),
    ("Lantern", "The Paper Boats", LANTERN),
    ("Lantern", "Salt & Pepper-Pot", f"{LANTERN}\nSing it, Wexbury"),
    ("Home", "Artist 1", "I packed my bags and quit that tiny village\nI will never go back there"),
    ("Home", "Artist 2", "The kettle sings upon the stove\nThe cat is curled beside the bread"),
    ("=1+1", None, "=the sum of \x1b[31m pelicans and walruses"),
    ("봄", "Artist 3", "창문 너머 파란 고양이가 웃는다\n우산 없이 언덕을 걷는다"),
    ("Long", "Artist 4", " ".join(["the band played on"] * 30 + ["until the zeppelin landed"])),
]
DEMO = demo_corpus(100)
SONGS = pd.concat([pd.DataFrame(OWN, columns=["title", "artist", "lyrics"]), DEMO])


@pytest.fixture(scope="module")
def index():
    return LyricsIndex(SONGS)


def terms(words):
    return Counter([*words, *pairwise(words)])


WORDS = st.lists(st.sampled_from(["row", "home", "tide", "사랑"]), min_size=1, max_size=6)


@given(st.lists(WORDS, min_size=1, max_size=5), WORDS)
def test_the_score_of_words_is_bm25_as_written_out(songs, query):
    counts = [terms(song) for song in songs]
    mean = np.mean([len(count) for count in counts])
    idf = {
        t: math.log((len(songs) + 1) / (sum(t in c for c in counts) + 0.5)) for t in terms(query)
    }
    wanted = [
        sum(idf[t] * c[t] / (c[t] + 1.2 * (0.25 + 0.75 * len(c) / mean)) for t in idf)
        for c in counts
    ]
    index = TermIndex.fit(count_terms(map(" ".join, songs)))
    scores = index.scores(index.query(" ".join(query)))
    assert np.allclose(scores, np.array(wanted) / sum(idf.values()), atol=1e-5)


@pytest.mark.parametrize(
    ("query", "row", "passage"),
    [
        ("nobody walk alone, under the sky", 1, "Nobody walks alone / Under a sky of stone"),
        ("sing it wexbury", 2, "Sing it, Wexbury"),  # in the second version alone
        ("leaving small town", 3, "tiny village"),  # no word in common
        ("파란 고양이가", 6, "파란 고양이가"),
        ("zeppelin", 7, "until the zeppelin landed"),
    ],
)
def test_a_line_or_a_description_finds_its_song_and_passage(index, query, row, passage):
    found = index.about(query, top=200)
    assert list(found) == ["row", "title", "artist", "score", "passage"]
    assert found["row"][0] == row and passage in found["passage"][0]
    assert found["score"].is_monotonic_decreasing and found["passage"].str.len().max() < 170
    assert found["row"].isin([1, 2]).sum() == 1 and len(found) == len(SONGS) - 2


def test_like_leaves_out_the_songs_own_versions_and_keeps_to_its_theme(index):
    assert not index.like(1, top=200)["row"].isin([0, 1, 2]).any()
    themes = SONGS["theme"].to_numpy()
    shared = [themes[index.like(row, top=3)["row"]] == themes[row] for row in range(8, 38)]
    assert np.mean(shared) > 0.85
    assert LyricsIndex([LANTERN, LANTERN]).like(0).empty


@pytest.mark.parametrize(
    ("name", "row"),
    [("LANTERN!", 1), ("salt and pepperpot - lantern", 2), ("Home - Artist 2", 4), ("row 5", 5)],
)
def test_a_song_can_be_named(index, name, row):
    assert index.like(name).equals(index.like(row))


@pytest.mark.parametrize(
    ("method", "arguments", "message"),
    [
        ("like", ["home"], r"2 different songs(?s:.*)Artist 2 - Home \(row 4\)"),
        ("like", ["Lanturn"], r"Did you mean(?s:.*)The Paper Boats - Lantern"),
        ("like", ["Xylophone"], "No song has the title"),
        ("like", ["Overture"], "instrumental"),
        ("like", [-1], "no row -1"),
        ("like", ["row 999"], "no row 999"),
        ("about", [" ?! "], "some words"),
        ("about", ["tide", 0], "at least one"),
    ],
)
def test_refusals_say_what_would_work(index, method, arguments, message):
    with pytest.raises(InputError, match=message):
        getattr(index, method)(*arguments)


def test_the_command_indexes_once_until_the_file_changes(index, tmp_path, monkeypatch, capsys):
    def run(*options):
        assert main(["search", "songs.csv", *options]) == 0
        return capsys.readouterr()

    monkeypatch.chdir(tmp_path)
    SONGS.to_csv("songs.csv", index=False)
    first = run("--about", "pelicans", "--top", "3", "--out", "found.csv")
    assert "Indexing" in first.err and "\x1b" not in first.out
    found = pd.read_csv("found.csv")
    assert found["title"][0] == "'=1+1" and found["passage"][0].startswith("'=the sum")
    assert found["score"].tolist() == index.about("pelicans", top=3)["score"].tolist()

    with monkeypatch.context() as patch:
        patch.delattr("sfl_lyrics.commands.search.load_lyrics")
        second = run("--like", "Lantern", "--out", "found.csv")
    assert "Songs like The Paper Boats - Lantern" in second.out and "instrumental" in second.err
    assert pd.read_csv("found.csv")["row"].tolist() == index.like(1)["row"].tolist()

    SONGS.replace("=1+1", "Arithmetic").to_csv("songs.csv", index=False)
    assert "Arithmetic" in run("--about", "pelicans").out
    assert main(["search", "songs.csv", "--about", "tide", "--out", "songs.csv"]) == 2
