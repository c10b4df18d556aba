"""Files that are easy to misread, each with its right value. All their lyrics are invented."""

import gzip
import json
import os
import tracemalloc
from pathlib import Path

import numpy as np
import openpyxl
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from sfl_lyrics.corpus.load import load_lyrics, read_chunks, summarise
from sfl_lyrics.corpus.reading import delimited
from sfl_lyrics.corpus.reading.nested import parse_printed
from sfl_lyrics.errors import InputError
from sfl_lyrics.storage.model_folder import save_model

CASES = Path(__file__).parent / "cases"
KETTLE = (
    'The kettle hums a crooked tune\nI told the cat, "We\'re leaving soon"\n'
    "My boots are drying by the door\nAnd Monday isn't mine no more"
)
BOAT = (
    "A paper boat is all I own\nIt carries one small river stone\n"
    "We drift along the gutter stream\nAnd call the drain a sailor's dream"
)
LADDER = (
    "The orchard ladder lost a rung\nThe last ripe pear is highly hung\n"
    "I shake the branch and close my eyes\nAnd wait there for a small surprise"
)
THREE = [KETTLE, BOAT, LADDER]
BAND = "The Gutters"


def values(songs, column):
    return [None if pd.isna(value) else value for value in songs[column]]


@pytest.fixture
def load(tmp_path):
    """Write files, each given as a name and its text, and load the only one or their folder."""

    def write_and_load(files, **options):
        for name, text in files.items():
            (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
            (tmp_path / name).write_bytes(text.encode())
        alone = len(files) == 1 and "/" not in name
        return load_lyrics(tmp_path / name if alone else tmp_path, **options)

    return write_and_load


RIGHT = {
    "one-row-a-line.csv": {"lyrics": THREE, "Album": ["Small Hours"] * 3},
    "many-songs.txt": {"lyrics": THREE, "title": ["KETTLE", "PAPER BOAT", "LADDER"]},
    "header-repeated.csv": {"title": ["A", "B"]},
    "printed-list-cell.csv": {
        "lyrics": [f"{KETTLE}\n{BOAT}", f"{LADDER}\n{BOAT.partition(chr(10) + 'We')[0]}"],
        "artist": [BAND] * 2,
        "popularity": pytest.approx(10 * np.log10([1201, 91])),
    },
    "lyrics-as-line-objects.json": {"lyrics": [BOAT], "artist": [BAND]},
    "chords-inline.txt": {"lyrics": [BOAT], "title": ["Paper Boat"], "artist": [BAND]},
    "genre-folders": {
        "folder": ["folk", "folk", "shanty"],
        "file": ["folk/Kettle.txt", "folk/Ladder.txt", f"shanty/{BAND} - Paper Boat.txt"],
        "title": ["Kettle", "Ladder", "Paper Boat"],
        "artist": [None, None, BAND],
    },
    "r-na-label.csv": {"artist": [f"Band {i}" if i % 3 else None for i in range(24)]},
    "thousands.csv": {"popularity": [987, 1234, 2345678]},
    "codes-like-numbers.csv": {"code": ["1.1", "1.10"]},
    "cp1252-apostrophes.txt": {
        "lyrics": [LADDER + "\nDon’t you know I didn’t care\n\nDon’t you know I didn’t care"]
    },
    "line-break-in-header.csv": {"release year": [1999], "lyrics": ["the lantern burns"]},
    "unquoted.tsv": {
        "lyrics": ['"Hello" she said to the kettle on the stove', LADDER.split("\n")[0]]
    },
    "r-write-table.tsv": {"title": ["Paper Boat", "Ladder"], "lyrics": [BOAT, LADDER]},
    "lrclib.json": {"lyrics": [KETTLE, ""], "status": ["ok", "instrumental"], "artist": [BAND] * 2},
    "subtitles.srt": {"lyrics": [BOAT]},
    "apple.ttml": {"lyrics": [BOAT]},
}


@pytest.mark.parametrize("name", RIGHT)
def test_the_right_values(name):
    songs = load_lyrics(CASES / name)
    assert {column: values(songs, column) for column in RIGHT[name]} == RIGHT[name]


# A row is not one song


def tidy(songs=THREE):
    rows = [(i, n, line) for i, s in enumerate(songs) for n, line in enumerate(s.split("\n"), 1)]
    return pd.DataFrame(rows, columns=["song_id", "line", "text"])


LINE_LAYOUTS = {
    "ids and numbers": tidy(),
    "numbers alone": tidy().drop(columns="song_id"),
    "lines out of order": tidy().sort_values(["song_id", "line"], ascending=[True, False]),
    "a title on the first line only": pd.DataFrame(
        {"title": tidy()["song_id"].where(tidy()["line"] == 1), "text": tidy()["text"]}
    ),
    "one title by three artists": tidy().rename(columns={"song_id": "artist"}).assign(title="T"),
    "an id for each line": tidy().rename(columns={"song_id": "song"}).assign(id=range(12)),
}


@pytest.mark.parametrize("layout", LINE_LAYOUTS)
@pytest.mark.parametrize("suffix", ["csv", "parquet", "json"])
def test_a_row_for_each_line(tmp_path, layout, suffix):
    options = {"orient": "records"} if suffix == "json" else {"index": False}
    getattr(LINE_LAYOUTS[layout], f"to_{suffix}")(tmp_path / f"a.{suffix}", **options)
    songs = load_lyrics(tmp_path / f"a.{suffix}")
    assert values(songs, "lyrics") == THREE
    assert "3 songs put together from a row for each line" in summarise(songs)


def test_a_song_whose_lines_span_two_batches_stays_whole(load):
    texts = [f"Row {i}\nSail {i}\nDrift {i}" for i in range(700)]
    assert values(load({"a.csv": tidy(texts).to_csv(index=False)}), "lyrics") == texts


def test_a_row_for_each_verse_keeps_only_the_values_that_its_rows_share(load):
    table = {"title": "T", "section": ["verse", "chorus"], "lyrics": THREE[:2], "mood": ["a", "b"]}
    songs = load(
        {"a.csv": pd.DataFrame(table).iloc[[0, 1, 1]].assign(year=1999).to_csv(index=False)}
    )
    assert values(songs, "lyrics") == [f"{KETTLE}\n\n{BOAT}\n\n{BOAT}"]
    assert (values(songs, "mood"), values(songs, "year")) == ([None], [1999])


@pytest.mark.parametrize("lyrics", [THREE * 2, ["Instrumental"] * 6, [BOAT.replace("\n", " ")] * 6])
def test_whole_songs_of_one_title_stay_apart(load, lyrics):
    assert len(load({"a.csv": pd.DataFrame({"title": "T", "lyrics": lyrics}).to_csv()})) == 6


def test_lines_that_cannot_be_put_together_are_refused(load):
    with pytest.raises(InputError, match="Sort it by 'song_id' and 'line'"):
        load({"a.csv": tidy().sort_values("line").to_csv(index=False)})
    with pytest.raises(InputError, match="a row for each line"):
        load_lyrics(tidy())
    assert len(load_lyrics(CASES / "one-row-a-line.csv", title_column="none")) == 12


@pytest.mark.parametrize("mark", ["<|endoftext|>", "{new_song}", "-----", "* * *"])
def test_marks_between_songs(load, mark):
    texts = [f"{verse}\n\n{KETTLE}\n\n{verse}" for verse in THREE]
    assert values(load({"a.txt": f"\r\n{mark}\r\n".join(texts)}), "lyrics") == texts


def test_a_rule_between_verses_does_not_split_a_song(load):
    assert len(load({"a.txt": "\n-----\n".join(THREE)})) == 1


def test_a_text_file_over_the_limit_is_split_or_explained(load):
    assert len(load({"a.txt": f"{BOAT * 3}<|endoftext|>" * 300})) == 300
    assert "too long for one song" in summarise(load({"a.txt": BOAT * 900}))


def test_a_repeated_header_may_reorder_the_columns(load):
    songs = load({"a.csv": "title,lyrics\nA,row\n\ufefflyrics,title\nsail,B\n"})
    assert (values(songs, "title"), values(songs, "lyrics")) == (["A", "B"], ["row", "sail"])


# A cell holds a structure

LINES = KETTLE.split("\n")


@pytest.mark.parametrize(
    "cell",
    [
        repr(LINES),
        json.dumps(LINES),
        str(np.array(LINES)),
        f"c({json.dumps(LINES)[1:-1]})",
        repr([LINES[:2], LINES[2:]]),
        repr([{"time": "0:01", "text": line} for line in LINES]),
        repr(KETTLE.encode()),
        {"syncType": "LINE_SYNCED", "lines": [{"startTimeMs": "1", "words": w} for w in LINES]},
    ],
    ids=["Python", "JSON", "NumPy", "R", "verses", "objects", "bytes", "Spotify"],
)
def test_a_structure_gives_its_lines(load, cell):
    assert values(load({"a.json": json.dumps({"lyrics": cell})}), "lyrics") == [KETTLE]


@given(st.lists(st.text(), min_size=1))
def test_any_printed_list_of_texts_is_read_back(items):
    assert parse_printed(repr(items)) == parse_printed(json.dumps(items)) == items


def test_a_list_of_words_is_one_line_and_an_empty_list_no_song():
    words = "the kettle hums a crooked tune all through the rainy afternoon"
    assert values(load_lyrics([repr(words.split()), "[]"]), "lyrics") == [words, ""]


# A container's name


def test_artists_folders_keep_their_names_beside_a_compilation(load):
    names = ["A/Row - Live", "B/01 - B - Sail", "C/Drift - C", "Various/D - Float"]
    songs = load({f"{name}.txt": BOAT for name in names})
    assert values(songs, "artist") == ["A", "B", "C", "D"]
    assert values(songs, "title") == ["Row - Live", "Sail", "Drift", "Float"]


def test_a_folder_of_tables_has_file_and_folder(load):
    songs = load({"1990/a.csv": "lyrics\nrow\nsail\n", "b.json": '{"text": "drift"}'})
    assert values(songs, "file") == ["1990/a.csv", "1990/a.csv", "b.json"]
    assert values(songs, "folder") == ["1990", "1990", None]


@pytest.mark.parametrize(
    ("fields", "artist", "album"),
    [
        ({"name": BAND}, BAND, None),
        ({"name": "Small Hours", "release_date": "1999"}, None, "Small Hours"),
        ({"name": "Small Hours", "artist": {"name": BAND}}, BAND, "Small Hours"),
    ],
)
def test_the_name_around_songs_in_json(load, fields, artist, album):
    songs = load({"a.json": json.dumps(fields | {"songs": [{"title": "T", "lyrics": BOAT}]})})
    assert (values(songs, "artist"), songs.iloc[0].get("album")) == ([artist], album)


def test_a_join_by_the_name_of_the_audio_file():
    folder = CASES / "join-by-audio-name"
    songs = load_lyrics(folder / "lyrics", join=folder / "meta.csv", join_on="id=Filepath")
    assert values(songs, "Genre") == ["Folk", "Pop"]
    assert values(songs, "title") == ["Kettle", "Paper Boat"]
    with pytest.raises(InputError, match=r"No song matches a row of meta\.csv.*'Folk'"):
        load_lyrics(folder / "lyrics", join=folder / "meta.csv", join_on="id=Genre")


def test_a_song_without_a_match_keeps_the_title_of_its_file(load, tmp_path):
    table = "id,title\nRow.mp3,Rowing\na/Sail.mp3,Wrong\nb/Sail.mp3,Wrong\n"
    files = {"Row.txt": BOAT, "Sail.txt": BOAT, "facts.csv": table}
    songs = load(files, join=tmp_path / "facts.csv", join_on="id")
    assert values(songs, "title") == ["Rowing", "Sail"]


@pytest.mark.parametrize(("encoding", "title"), [(None, "Caf\\xe9"), ("cp1252", "Café")])
def test_a_file_name_that_is_not_utf8(tmp_path, encoding, title):
    try:
        (tmp_path / os.fsdecode(b"Caf\xe9.txt")).write_text(BOAT)
    except (OSError, UnicodeError):
        pytest.skip("This file system holds only Unicode names.")
    pd.DataFrame({"lyrics": [BOAT]}).to_csv(tmp_path / os.fsdecode(b"\xff.csv"), index=False)
    assert values(load_lyrics(tmp_path, encoding=encoding), "title") == [title, None]


def test_saved_models_and_runs_in_a_folder_of_songs_are_not_songs(load, tmp_path):
    save_model(tmp_path / "m", "classifier", {}, {"a": np.zeros(1)})
    files = {
        "m/scorecard.txt": "Log loss 0.4",
        "run/manifest.json": '{"format": 1, "data_hash": "0"}',
        "run/tables/songs.csv": "lyrics\nrow\n",
        "Oars/model.json": json.dumps({"title": "Model", "lyrics": BOAT}),
        "Oars/scorecard.txt": BOAT,
    }
    assert values(load(files), "title") == ["Model", "scorecard"]


# A value's spelling


def test_a_bare_na_is_missing_only_where_text_is_quoted(load):
    from_r = load({"a.csv": '"title","artist","lyrics","mood"\n"NA",NA,"say ""NA""",NA\n'})
    assert [values(from_r, c) for c in ("title", "artist", "mood")] == [["NA"], [None], [None]]
    assert values(load({"a.csv": "title,lyrics\nNA,row\n"}), "title") == ["NA"]


@pytest.mark.parametrize(
    ("cells", "expected"),
    [
        (["987", "1,234"], [987, 1234]),
        (["1.234", "2.345.678"], [1234, 2345678]),
        (["61,5", "1,234"], [61.5, 1.234]),
        (["205", "1.234"], [205, 1.234]),
    ],
)
def test_a_scores_column_says_what_its_marks_mean(cells, expected):
    table = pd.DataFrame({"lyrics": BOAT, "popularity": cells})
    assert values(load_lyrics(table), "popularity") == expected


@pytest.mark.parametrize(("thousands", "decimal"), [",.", ".,", "\xa0,"])
def test_marks_for_thousands_in_another_column(load, thousands, decimal):
    songs = load({"a.csv": f"lyrics;sales\nrow;1{thousands}200\nsail;1{thousands}000{decimal}5\n"})
    assert values(songs, "sales") == [1200, 1000.5]


def test_the_mark_for_thousands_holds_for_the_whole_file(tmp_path):
    (tmp_path / "a.csv").write_text("lyrics;popularity\nrow;1,000,000\n" + "row;1,234\n" * 2500)
    assert list(read_chunks(tmp_path / "a.csv", chunk_size=1000))[-1]["popularity"].min() == 1234


# Ordinary files


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.tsv", '"title"\t"lyrics"\n"1"\t"A"\t"say \\"hi\\"\nto me"\n"2"\t"B"\t"row"\n'),
        ("a.txt", '"title" "lyrics"\n"1" "A" "say \\"hi\\"\nto me"\n"2" "B" "row"\n'),
        ("a.csv", 'title,lyrics\nA,"say \\"hi\\"\nto me"\nB,row\n'),
    ],
)
def test_quotes_escaped_by_a_backslash(load, name, text):
    songs = load({name: text})
    assert values(songs, "lyrics") == ['say "hi"\nto me', "row"]
    assert values(songs, "title") == ["A", "B"]


def test_two_stray_quotes_do_not_swallow_the_rows_of_an_unquoted_file(load):
    songs = load({"a.tsv": 'title\tlyrics\nA\t"Row\nB\tSail\nC\tDrift"\n'})
    assert values(songs, "title") == ["A", "B", "C"]


def test_webvtt(load):
    cues = [f"00:0{i}.000 --> 00:0{i}.900\n<c>{line}</c>" for i, line in enumerate(LINES)]
    assert values(load({"a.vtt": "\n\n".join(["WEBVTT", *cues])}), "lyrics") == [KETTLE]


def workbook(path, **cells):
    book = openpyxl.Workbook()
    for sheet in (book.active, book.create_sheet("Backup")):
        sheet.append(["title", "lyrics"])
        sheet.append([sheet.title, BOAT])
    book["Backup"].sheet_state = "hidden"
    for address, value in cells.items():
        book.active[address] = value
    book.save(path)
    return path


def test_a_hidden_sheet_is_counted_and_not_read(tmp_path):
    songs = load_lyrics(workbook(tmp_path / "a.xlsx"))
    assert values(songs, "title") == ["Sheet"]
    assert "1 hidden sheets passed over" in summarise(songs)


# Growth


def test_a_sheet_with_a_cell_in_a_far_corner_is_refused(tmp_path):
    with pytest.raises(InputError, match="column XFD and row 2,000"):
        load_lyrics(workbook(tmp_path / "a.xlsx", XFD2000="x"))


@pytest.mark.parametrize("piece", [b"la ", b"la\n"])
def test_an_enormous_cell_is_refused_before_it_is_read(tmp_path, monkeypatch, piece):
    monkeypatch.setattr(delimited, "LONGEST_ROW", 50_000)
    (tmp_path / "a.csv.gz").write_bytes(gzip.compress(b'id,lyrics\n1,"' + piece * 3_000_000, 1))
    tracemalloc.start()
    with pytest.raises(InputError, match=r"ine 2 is over the limit"):
        load_lyrics(tmp_path / "a.csv.gz", encoding="utf-8")
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert peak < 4_000_000


def test_many_small_files_share_one_chunk(tmp_path):
    for i in range(30):
        (tmp_path / f"{i}.json").write_text(json.dumps({"lyrics": BOAT, f"field {i % 3}": i}))
    assert [len(chunk) for chunk in read_chunks(tmp_path, chunk_size=20)] == [20, 10]


def test_thousands_of_columns_pass_through(load):
    numbers = ",".join(map(str, range(2000)))
    songs = load({"a.csv": f"lyrics,{numbers}\nrow,{numbers}\n"})
    assert songs.iloc[0, 5:-4].tolist() == list(range(2000))
