"""The layouts of well-known data sets, and the same songs saved in many ways."""

import csv
import gzip
import json

import pandas as pd
import pytest

from sfl_lyrics.corpus.load import load_lyrics, read_chunks, summarise
from sfl_lyrics.errors import InputError

ONE = "Carry the lantern home\nOver the rocks and foam\nNobody walks alone"
TWO = 'Eu levo a canção pra casa\nNão há coração sem "brasa"\nÉ só você, e a manhã; atrasa'
TABLE = pd.DataFrame(
    {
        "title": ["NA", "Canção", "1999"],
        "artist": ["None", "Café Três", "=Artist $1 <#2>"],
        "popularity": [61.5, None, 100],
        "year": [1999, 2004, 2011],
        "lyrics": [ONE, TWO, "Instrumental"],
    }
)


def write(path, header, *rows, **dialect):
    with path.open("w", encoding="utf-8", newline="") as file:
        csv.writer(file, **dialect).writerows([header.split(","), *rows])
    return path


def first(songs):
    return songs.loc[0, ["title", "artist", "lyrics"]].tolist()


def with_title_and_blank_rows(path):
    rows = [TABLE.iloc[[i]].to_csv(index=False, header=i == 0, sep=";") for i in range(3)]
    path.write_bytes(("Lyrics;;;;\n\n" + ";;;;\n\n".join(rows)).encode())


def workbook(path):
    with pd.ExcelWriter(path) as book:
        pd.DataFrame({"About": ["A collection"]}).to_excel(book, sheet_name="Notes", index=False)
        TABLE.to_excel(book, sheet_name="Songs", index=False, startrow=2, startcol=1)
        book.sheets["Songs"]["A1"] = "Lyrics"
        book.sheets["Songs"]["C6"].data_type = "s"


def as_csv(table=TABLE, **options):
    return lambda path: table.to_csv(path, index=False, **options)


SAVED = {
    "plain.csv": as_csv(),
    "tabs.tsv": as_csv(sep="\t"),
    "tabs.csv": as_csv(sep="\t"),
    "pipes.csv": as_csv(sep="|"),
    "excel.csv": as_csv(sep=";", decimal=",", encoding="cp1252", lineterminator="\r\n"),
    "mark.csv": as_csv(encoding="utf-8-sig"),
    "unicode.txt": as_csv(sep="\t", encoding="utf-16"),
    "mac.csv": as_csv(TABLE.replace("\n", "\r", regex=True), lineterminator="\r"),
    "quoted.csv": as_csv(quoting=csv.QUOTE_ALL),
    "UPPER.CSV": as_csv(TABLE.rename(columns=lambda c: c if c == "year" else f" {c.upper()}")),
    **{f"packed.csv.{suffix}": as_csv() for suffix in ("gz", "bz2", "xz", "zip")},
    "titled.csv": with_title_and_blank_rows,
    "book.xlsx": workbook,
    "decomposed.csv": as_csv(TABLE.assign(artist=TABLE["artist"].str.normalize("NFD"))),
    "accented header.csv": as_csv(TABLE.rename(columns={"title": "Título"})),
    "one line.jsonl": lambda path: TABLE.to_json(path, orient="records"),
    "table.parquet": TABLE.to_parquet,
    "indexed.parquet": TABLE.set_index("title").to_parquet,
    **{
        f"{orient}.json": lambda path, orient=orient: TABLE.to_json(path, orient=orient)
        for orient in ("records", "columns", "index", "split")
    },
    **dict.fromkeys(
        ["lines.jsonl", "lines.jsonl.gz", "lines.json"],
        lambda path: TABLE.to_json(path, orient="records", lines=True),
    ),
}


@pytest.mark.parametrize("name", SAVED)
def test_the_same_songs_however_saved(tmp_path, name):
    SAVED[name](tmp_path / name)
    songs = load_lyrics(tmp_path / name)
    assert songs["lyrics"].tolist() == [ONE, TWO, ""]
    assert songs["status"].tolist() == ["ok", "ok", "instrumental"]
    assert songs["popularity"].fillna(-1).tolist() == [61.5, -1, 100]
    for column in ("title", "artist", "year"):
        assert songs[column].tolist() == TABLE[column].tolist()
    assert len(songs.columns) == 10
    assert [c["row"].tolist() for c in read_chunks(tmp_path / name, chunk_size=2)] == [[0, 1], [2]]


@pytest.mark.parametrize(
    ("header", "row", "popularity"),
    [
        ("artist,song,link,text", ["A", "T", "/a/t", ONE.replace("\n", "  \r\n")], None),
        (
            "track_name,track_artist,lyrics,track_popularity,playlist_name,language",
            ["T", "A", ONE.replace("\n", " "), 37, "Sea", "en"],
            37,
        ),
        (
            "title,tag,artist,year,views,features,lyrics,id,language",
            ["T", "pop", "A", 1999, 99_999, "{}", f"[Verse 1: A]\n{ONE}", 5, "en"],
            50,
        ),
        ("index,song,year,artist,genre,lyrics", [0, "T", 2009, "A", "Not Available", ONE], None),
    ],
    ids=["Spotify Million Song", "Spotify with lyrics", "Genius", "MetroLyrics"],
)
def test_published_layouts(tmp_path, header, row, popularity):
    songs = load_lyrics(write(tmp_path / "songs.csv", header, row, [*row[:-1], ""]))
    assert first(songs) == ["T", "A", ONE]
    assert songs["popularity"].dropna().tolist() == ([popularity] * 2 if popularity else [])
    assert songs["status"][1] == ("ok" if "language" in header else "empty")


def test_billboard(tmp_path):
    flat = " ".join(ONE.lower().split())
    rows = [1, "T", "A", 1965, flat, 1], [100, "U", "B", 1965, "NA", "NA"]
    songs = load_lyrics(write(tmp_path / "b.csv", "Rank,Song,Artist,Year,Lyrics,Source", *rows))
    assert first(songs) == ["T", "A", flat]
    assert songs["status"].tolist() == ["ok", "empty"]
    assert songs["popularity"].tolist() == pytest.approx([100 / 1.01, 50])
    assert songs["Rank"].tolist() == [1, 100]


def test_azlyrics_keeps_rows_with_unescaped_quotes(tmp_path):
    texts = [
        'she said "row, row" to me',
        'i read "the end"',
        '"go" she said',
        'a 12" plank',
        "calm",
    ]
    lines = ['"ARTIST_NAME","ARTIST_URL","SONG_NAME","SONG_URL","LYRICS"']
    lines += [f'"a","u","t","v","{text}"' for text in texts]
    (tmp_path / "az.csv").write_text("\n".join(lines))
    songs = load_lyrics(tmp_path / "az.csv")
    assert songs["lyrics"].tolist() == texts
    assert first(songs)[:2] == ["t", "a"]


def test_vagalume(tmp_path):
    rows = [["/a/", "T", "/a/t", ONE.replace("\n", ". "), "en"], ["/b/", "U", "/b/u", TWO, "pt"]]
    path = write(tmp_path / "lyrics.csv", "ALink,SName,SLink,Lyric,language", *rows)
    rows = [["A", "Pop; Rock", 9, 4.5, "/a/"], ["A", "Pop", 9, 0, "/a/"]]
    artists = write(tmp_path / "artists.csv", "Artist,Genres,Songs,Popularity,Link", *rows)
    songs = load_lyrics(path, join=artists, join_on="ALink=Link")
    assert first(songs) == ["T", "A", ONE]
    assert songs["popularity"].fillna(-1).tolist() == [4.5, -1]
    assert "1 repeated keys in artists.csv" in summarise(songs)
    assert "1 with no match in artists.csv" in summarise(songs)
    assert load_lyrics(songs).equals(songs)


@pytest.mark.parametrize("source", ["lyrics", "information.csv"])
def test_music4all_from_either_side(tmp_path, source):
    (tmp_path / "lyrics").mkdir()
    (tmp_path / "lyrics/007.txt").write_text(ONE)
    (tmp_path / "lyrics/7.txt").write_text("INSTRUMENTAL")
    rows = ["007", "A", "T", "Lamps"], ["7", "B", "U", "Oars"]
    write(tmp_path / "information.csv", "id,artist,song,album_name", *rows, delimiter="\t")
    write(tmp_path / "metadata.csv", "id,popularity", ["7", 3], ["007", 12], delimiter="\t")
    others = ",".join(str(path) for path in tmp_path.iterdir() if path.name != source)
    songs = load_lyrics(tmp_path / source, join=others, join_on="id")
    assert first(songs) == ["T", "A", ONE]
    assert songs["popularity"].tolist() == [12, 3]
    assert songs["status"].tolist() == ["ok", "instrumental"]


@pytest.mark.parametrize("extra", [{}, {"api_path": "/songs/1"}])
def test_lyricsgenius(tmp_path, extra):
    songs = [
        {"title": "T", "lyrics": f"T Lyrics{ONE}2Embed", "stats": {"pageviews": 999}, **extra},
        {"title": "U", "lyrics": None, "stats": {"hot": False}, **extra},
    ]
    (tmp_path / "Lyrics_A.json").write_text(json.dumps({"name": "A", "songs": songs}))
    songs = load_lyrics(tmp_path / "Lyrics_A.json")
    assert first(songs) == ["T", "A", ONE]
    assert songs["popularity"].fillna(-1).tolist() == [30, -1]


def test_lrc(tmp_path):
    text = "[ar:A]\n[ti:T]\n[00:01.00][01:00.00]Row home\n[00:30.00]<00:30.00>Over <00:31.50>foam"
    (tmp_path / "01.lrc").write_text(text)
    assert first(load_lyrics(tmp_path / "01.lrc")) == ["T", "A", "Row home\nOver foam\nRow home"]


def test_a_folder_with_stray_files_and_several_encodings(tmp_path):
    files = {
        "A/T.txt": ONE.encode("utf-16"),
        "A/cover.jpg": b"\xff\xd8",
        "A/._T.txt": b"\0\5\26\7",
        "B/Album/U.txt": TWO.encode("cp1252"),
        "B/V.txt": b"",
        "C - W.txt.gz": gzip.compress(TWO.encode()),
        "README.txt": b"My collection",
        "prices.csv": b"item,price\nlamp,3\n",
    }
    for name, content in files.items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_bytes(content)
    songs = load_lyrics(tmp_path)
    assert (songs["artist"] + songs["title"]).tolist() == ["AT", "BU", "BV", "CW"]
    assert songs["lyrics"].tolist() == [ONE, TWO, "", TWO]
    assert all(f"{n} stray" in summarise(songs) for n in (1, 2))


def test_a_line_of_a_song_is_not_taken_for_the_header(tmp_path):
    text = "Row\nSong, name, title\nHome"
    songs = load_lyrics(write(tmp_path / "songs.csv", "lyrics", [text], [""], ["Oh, row"]))
    assert songs["lyrics"].tolist() == [text, "", "Oh, row"]


def test_a_huge_cell_is_marked_and_the_rest_is_read(tmp_path):
    path = write(tmp_path / "songs.csv", "title,lyrics", ["TT", "é" * 700_000], ["U", TWO])
    songs = load_lyrics(path)
    assert songs["status"].tolist() == ["too long", "ok"]
    assert songs["lyrics"][1] == TWO


@pytest.mark.parametrize(
    ("name", "good"), [("a.csv", "lyrics,id\nrow,1\n"), ("a.jsonl", '{"lyrics": "row"}\n' * 2)]
)
def test_rows_come_before_the_file_is_read_to_its_end(tmp_path, name, good):
    (tmp_path / name).write_text(good + good.partition("\n")[2] * 2999 + '"broken')
    chunks = read_chunks(tmp_path / name, chunk_size=10)
    assert len(next(chunks)) == 10
    with pytest.raises(InputError, match="ine 3002"):
        list(chunks)


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.csv", b"", "empty"),
        ("a.csv", b"title,words\nT,row\n", "'title', 'words'"),
        ("a.csv", b"Lyrics,text\nrow,sail\n", "'Lyrics' or 'text'"),
        ("a.csv", b"lyrics,lyrics\nrow,sail\n", "'lyrics' or 'lyrics.1'"),
        ("a.csv", b"title,lyrics\nT,row\nU,row, row\n", "line 3 has 3 cells"),
        ("a.csv", b"title,lyrics\nT,row\nthe boat\n", "line 3 has 1 cell"),
        ("a.csv", b"lyrics,rank\nrow,gold\n", "'gold' in row 0"),
        ("a.csv", b"lyrics\n" + b"row " * 2**18 + b"\ncaf\xe9\n", "--encoding"),
        ("a.csv.gz", gzip.compress(b"lyrics\nrow\n")[:-9], "Cannot read"),
        ("a.json", b'[{"lyrics": "row"},\n]', "Line . is not JSON"),
        ("a.json", b" \n", "empty"),
        ("a.jsonl", b'[\n{"lyrics": "row"}\n]', "named .json"),
        ("a.parquet", b"lyrics\nrow\n", "Cannot read"),
        ("a.xlsx", b"lyrics\nrow\n", "not a workbook"),
        ("a.docx", b"row", "no format"),
    ],
    ids=range(15),
)
def test_a_bad_file_gets_a_message_with_its_name_and_the_cause(tmp_path, name, content, message):
    (tmp_path / name).write_bytes(content)
    with pytest.raises(InputError, match=message) as error:
        load_lyrics(tmp_path / name)
    assert name in str(error.value)


def test_a_named_encoding_is_used(tmp_path):
    (tmp_path / "a.txt").write_bytes("Свет".encode("koi8-r"))
    assert load_lyrics(tmp_path / "a.txt", encoding="koi8-r")["lyrics"][0] == "Свет"


def test_a_table_saved_as_txt_is_a_table_in_a_folder_too(tmp_path):
    (tmp_path / "a.txt").write_text(ONE)
    SAVED["unicode.txt"](tmp_path / "b.txt")
    (tmp_path / "c.txt").write_text(ONE)
    assert load_lyrics(tmp_path)["title"].tolist() == ["a", *TABLE["title"], "c"]


def test_a_title_that_opens_with_dots_is_no_hidden_file(tmp_path):
    for name in ("...And Home.txt", ".notes.txt", "._...And Home.txt"):
        (tmp_path / name).write_text(ONE)
    assert load_lyrics(tmp_path)["title"].tolist() == ["...And Home"]


def test_a_file_name_with_decomposed_accents_finds_its_row(tmp_path):
    (folder := tmp_path / "minhas canções").mkdir()
    (folder / "Cafe\u0301.txt").write_text(ONE)
    facts = write(tmp_path / "más datos.csv", "id,popularity", ["Caf\xe9", 40])
    assert load_lyrics(folder, join=facts, join_on="id")["popularity"].tolist() == [40]
