"""What `load_lyrics` promises about rows, columns and popularity."""

import io
import subprocess
import sys
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from sfl_lyrics import parallel
from sfl_lyrics.corpus import load
from sfl_lyrics.corpus.cleaning.clean import clean_song
from sfl_lyrics.corpus.load import load_lyrics, prepare, read_chunks, summarise
from sfl_lyrics.corpus.reading.cells import as_numbers
from sfl_lyrics.corpus.summary import Summary
from sfl_lyrics.errors import InputError

SONG = "Carry the lantern home\nOver the rocks and foam"
MESSY = [None, np.nan, "  ", 123, f"[Chorus]\n{SONG}", "Instrumental", "a" * 100_001, SONG]


def table(**columns):
    return pd.DataFrame({"lyrics": SONG, **columns})


def test_every_row_keeps_its_place():
    songs = load_lyrics(pd.Series(MESSY, index=[9, 9, 4, 4, 0, 70, 2, 2]))
    assert songs.index.tolist() == [9, 9, 4, 4, 0, 70, 2, 2]
    assert songs["row"].tolist() == list(range(8))
    assert songs["lyrics"].tolist() == ["", "", "", "123", SONG, "", "", SONG]
    assert songs["status"].tolist() == [
        *["empty"] * 3,
        "ok",
        "ok",
        "instrumental",
        "too long",
        "ok",
    ]
    assert songs["duplicate_group"].tolist() == [0, 1, 2, 3, 4, 5, 6, 4]
    assert songs["artist_key"].is_unique


def test_loading_the_result_again_changes_nothing(tmp_path):
    raw = pd.DataFrame({"words": MESSY, "views": range(8), "status": "draft", "language": "xx"})
    songs = load_lyrics(raw, lyrics_column="Words")
    assert set(songs["status_input"] + songs["language"]) == {"draftxx"}
    songs.to_parquet(tmp_path / "a.parquet")
    songs.to_csv(tmp_path / "a.csv", index=False)
    for source in (songs, tmp_path / "a.parquet", tmp_path / "a.csv"):
        again = load_lyrics(source)
        pd.testing.assert_frame_equal(again, songs, check_dtype=source is songs)
    assert list(raw) == ["words", "views", "status", "language"]


def test_column_options_apply_to_a_loaded_table():
    songs = load_lyrics(table(title=["T"], english="Row home", writer="W", popularity=5, plays=999))
    options = {"lyrics_column": "english", "artist_column": "writer", "popularity_column": "plays"}
    again = load_lyrics(songs, title_column="none", **options).iloc[0]
    assert again[["lyrics", "artist", "artist_key", "popularity"]].tolist() == [
        "Row home",
        "W",
        "w",
        30,
    ]
    assert pd.isna(again["title"])
    for source in (songs, songs[["lyrics"]]):
        with pytest.raises(InputError, match="nosuch"):
            load_lyrics(source, lyrics_column="nosuch")


def test_a_loaded_table_is_cleaned_again_only_where_it_was_edited(monkeypatch):
    songs, seen = load_lyrics([SONG, "Row until morning"]), []
    songs.loc[1, "lyrics"] = edited = "[Chorus]\nEu levo a lanterna pra casa"
    monkeypatch.setattr(load, "clean_song", lambda text: seen.append(text) or clean_song(text))
    again = load_lyrics(songs[::-1])
    assert seen == [edited]
    assert again["lyrics"].tolist() == ["Eu levo a lanterna pra casa", SONG]
    assert again["detected_language"].tolist() == ["pt", "en"]


def test_a_shuffled_table_takes_its_own_lyrics_back():
    raw = table(lyrics=["[Intro]\nRow", "Sail", "Drift"]).iloc[[2, 0, 1]]
    raw["clean"] = load_lyrics(raw)["lyrics"]
    assert raw["clean"].tolist() == ["Drift", "Row", "Sail"]


def test_workers_give_the_same_songs(monkeypatch):
    alone = load_lyrics(MESSY)
    monkeypatch.setattr(parallel, "SMALL_JOB", 0)
    monkeypatch.setattr(parallel, "CHUNK_SIZE", 3)
    monkeypatch.setattr(parallel, "count_workers", lambda: 2)
    shared = load_lyrics(MESSY)
    assert shared.equals(alone)
    assert summarise(shared) == summarise(alone)


def test_a_gap_in_a_list_of_dicts_is_an_empty_row():
    songs = load_lyrics([{"title": "T", "text": SONG}, None])
    assert songs["lyrics"].tolist() == [SONG, ""]
    assert load_lyrics({"title": "T", "lyrics": SONG})["lyrics"].tolist() == [SONG]


def test_other_columns_keep_their_types():
    raw = table(kind=pd.Categorical(["a"] * 2001), day=pd.Timestamp("1999-01-01"), code="7")
    [chunk] = read_chunks(raw)
    pd.testing.assert_frame_equal(chunk.iloc[:, 5:], raw.iloc[:, 1:])


def test_chunks_give_the_same_songs_and_summary():
    whole = load_lyrics(MESSY[:-1], table(rank=[1, 2, 3], lyrics=["Row\non", "Sail\non", ""]))
    chunks = read_chunks(MESSY[:-1], whole[7:][["lyrics", "rank"]], chunk_size=2)
    parts, summary = [prepare(chunk) for chunk in chunks], Summary()
    for part in parts:
        summary.add(part)
    joined = pd.concat(parts, ignore_index=True)
    pd.testing.assert_frame_equal(joined, whole[list(joined)])
    assert str(summary) == summarise(whole)
    assert "10 rows: 4 ok.\nSet aside: 4 empty, 1 instrumental, 1 too long" in str(summary)
    assert "labels in 1" in summarise(whole)
    assert "labels" not in summarise(whole[:2])


def test_no_songs_give_an_empty_table(tmp_path):
    (tmp_path / "a.csv").write_text("title,lyrics\n")
    for source in ([], tmp_path / "a.csv"):
        songs = load_lyrics(source)
        assert (len(songs), list(songs)) == (0, list(load_lyrics([SONG])))
        assert summarise(songs) == "Read 0 rows: 0 ok."


def test_popularity_of_three_kinds_shares_a_scale_whatever_the_batch():
    sources = table(popularity=[0, 37.5, 100]), table(rank=[100, 300]), table(views=[999, -1])
    expected = [0, 37.5, 100, 50, 25, 30, np.nan]
    np.testing.assert_allclose(load_lyrics(*sources)["popularity"], expected)
    alone = [chunk["popularity"].item() for chunk in read_chunks(*sources, chunk_size=1)]
    np.testing.assert_allclose(alone, expected)


@pytest.mark.parametrize(
    ("option", "expected"), [(None, 5), ("heat", 99), ("heat:count", 20), ("Peak Pos", 50)]
)
def test_naming_the_popularity(option, expected):
    raw = table(popularity=[5], heat=[99], peak_pos=[100])
    assert load_lyrics(raw, popularity_column=option)["popularity"][0] == expected


def test_popularity_can_be_switched_off():
    songs = load_lyrics(table(popularity=["high"]), popularity_column="none")
    assert songs["popularity"].isna().all()
    assert songs["popularity_input"][0] == "high"


@given(st.integers(0, 10**12), st.sampled_from([",", ".", " ", "'", ""]))
def test_counts_with_any_thousands_separator(count, separator):
    cell = f"{count:,}".replace(",", separator)
    assert as_numbers(pd.Series([cell]), whole=True).item() == count


def test_a_column_has_one_type_across_sources():
    songs = load_lyrics(table(label=[1], year=[1999]), table(label=["b"], year=["2004"]))
    assert songs["label"].tolist() == ["1", "b"]
    assert songs["year"].tolist() == [1999, 2004]


def test_a_label_has_one_spelling_of_its_accents():
    songs = load_lyrics(table(genre=["ax\xe9", "axe\u0301", None]))
    assert songs["genre"].fillna("-").tolist() == ["ax\xe9", "ax\xe9", "-"]


def test_the_demo_mixes_with_a_table_that_needs_options():
    songs = load_lyrics(pd.DataFrame({"words": [SONG]}), "demo", lyrics_column="words")
    assert len(songs) == 2001
    assert set(songs["status"]) == {"ok"}


@pytest.mark.parametrize(
    ("sources", "options", "message"),
    [
        ([], {}, "at least one source"),
        (["missing.csv"], {}, "no file or folder"),
        ([""], {}, "no file or folder"),
        ([SONG * 99], {}, "in a list"),
        ([7], {}, "int"),
        ([["a.txt", "songs/b.lrc"]], {}, r"load_lyrics\(\*paths\)"),
        ([table(lyrics=["a.txt", "b.txt"])], {}, "names of files"),
        ([io.StringIO(SONG)], {}, "An open file"),
        ([table(artist=["A"])], {"artist_column": "artsit"}, "Did you mean 'artist'"),
        ([[SONG]], {"encoding": "utf-9"}, "utf-9"),
        ([[SONG]], {"join": "a.csv"}, "needs join_on"),
        ([[SONG]], {"join_on": "id"}, "names no file"),
    ],
)
def test_mistakes_are_named(sources, options, message):
    with pytest.raises(InputError, match=message):
        load_lyrics(*sources, **options)


def test_paths_can_be_checked_without_importing_anything_heavy():
    script = "import sys, sfl_lyrics.corpus.sources; sys.exit('numpy' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", script]).returncode == 0


def test_a_linked_folder_is_read_once(tmp_path, link):
    for name in ("songs", "elsewhere"):
        (tmp_path / name).mkdir()
        (tmp_path / name / f"{name}.txt").write_text(SONG)
    link(tmp_path / "songs/linked", tmp_path / "elsewhere")
    link(tmp_path / "elsewhere/back", tmp_path / "songs")
    assert list(load_lyrics(tmp_path / "songs").title) == ["elsewhere", "songs"]


def test_a_folder_that_may_not_be_read_is_named(tmp_path, monkeypatch):
    (tmp_path / "locked").mkdir()
    (tmp_path / "song.txt").write_text(SONG)
    listing = Path.iterdir

    def guarded(folder):  # the tests may run as root, whom no mode stops
        if folder.name == "locked":
            raise PermissionError(13, "Permission denied", str(folder))
        return listing(folder)

    monkeypatch.setattr(Path, "iterdir", guarded)
    with pytest.raises(InputError, match=r"Permission denied.*locked"):
        load_lyrics(tmp_path)
