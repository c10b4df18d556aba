"""Downloading the named corpora, from a server on this machine with made-up files."""

import json
from functools import partial
from hashlib import sha256
from http.server import HTTPServer, SimpleHTTPRequestHandler
from threading import Thread

import pytest

from sfl_lyrics.corpus import reference
from sfl_lyrics.corpus.load import load_lyrics
from sfl_lyrics.corpus.sources import DEMO, NAMED_CORPORA
from sfl_lyrics.errors import InputError

HIT = {"title": "Lantern", "artist": "Artist 12", "lyrics": "Row home", "pos": 100, "year": 1999}
COLUMNS = ["Song", "Artist", "Language", "Country", "Year", "Sc.", "Lyrics", "Lyrics translation"]
ENTRIES = [
    ["Un", "A", "French", "France", "1960", "30", "La lanterne est là", "The lantern is here"],
    ["Two", "B", "English", "Malta", "1960", "9", "Over the foam", "English"],
    ["Three", "C", "English", "Malta", "2010", "200", "Under the rocks", "English"],
    ["Four", "D", "Imaginary", "Malta", "2010", "-", "Sali lomi taru", ""],
]
FILES = {
    "billboard/1999.json": json.dumps([HIT | {"tags": ["pop", "rock", "british"]}]).encode(),
    "brazil/funk.csv": 'lyric\n" \nLeva a canção\npra casa "\n" "\n'.encode(),
    "eurovision/all.json": json.dumps(
        {n: dict(zip(COLUMNS, entry, strict=True)) for n, entry in enumerate(ENTRIES)}
    ).encode(),
    "musicmood/a.csv": b"file,artist,title,lyrics,genre,mood,year\nx,A,NA,Row on,Ska,sad,1994\n",
    "musicmood/b.csv": b"file,artist,title,genre,lyrics,mood\ny,B,Oar,Pop,Sail on,happy\n",
    "vietnam/a.csv": "title,url,lyric,genre\nĐèn,x,mang đèn về nhà,thieu-nhi\n".encode(),
}


@pytest.fixture
def served(tmp_path, monkeypatch):
    root = tmp_path / "served"
    for name, content in FILES.items():
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_bytes(content)
    server = HTTPServer(("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=root))
    Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
    (tmp_path / "reference.sha256").write_text(
        "\n".join(f"{sha256(content).hexdigest()}  {name}" for name, content in FILES.items())
    )
    monkeypatch.setattr(reference, "files", lambda _: tmp_path)
    monkeypatch.setattr(reference, "address", f"http://127.0.0.1:{server.server_port}/{{}}".format)
    monkeypatch.setenv("SFL_LYRICS_DATA", str(tmp_path / "data"))
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    yield root
    server.shutdown()
    server.server_close()


def test_it_is_downloaded_once_with_a_note_on_copyright(served, capsys):
    songs = load_lyrics("reference")
    assert "copyright" in capsys.readouterr().err
    assert songs["lyrics"].tolist() == ["Row home", "Leva a canção\npra casa", ""]
    assert (songs["popularity"][0], songs["year"][0], songs["genre"][1]) == (50, 1999, "funk")
    assert load_lyrics("reference").equals(songs)
    assert capsys.readouterr().err == ""  # the server logs each request there


def test_a_damaged_copy_is_fetched_again(served, tmp_path):
    songs = load_lyrics("reference")
    (tmp_path / "data/brazil/funk.csv").write_text("lyric\nother\n")
    assert load_lyrics("reference").equals(songs)


def test_a_changed_file_is_refused_and_not_kept(served, tmp_path):
    (served / "brazil/funk.csv").write_text("lyric\nother\n")
    with pytest.raises(InputError, match=r"funk\.csv.*checksum"):
        load_lyrics("reference")
    assert not list((tmp_path / "data/brazil").iterdir())


def test_a_failed_download_says_what_to_do(served):
    (served / "brazil/funk.csv").unlink()
    with pytest.raises(InputError, match="SFL_LYRICS_DATA"):
        load_lyrics("reference")


def test_the_labels_of_each_corpus(served):
    chart = load_lyrics("billboard").iloc[0]
    assert (chart.genre, chart.decade, chart.era) == ("rock", "1990s", "from 1990")
    assert load_lyrics("reference").genre.isna().tolist() == [True, False, False]
    moods = load_lyrics("musicmood")
    assert moods[["mood", "genre"]].to_numpy().tolist() == [["sad", "Ska"], ["happy", "Pop"]]
    assert load_lyrics("vietnam").genre.tolist() == ["thieu-nhi"]


def test_eurovision_ranks_points_within_a_year_and_translates_only_the_lyrics(served):
    sung, english = load_lyrics("eurovision"), load_lyrics("eurovision-english")
    assert sung.popularity.fillna(-1).tolist() == [100, 50, 100, -1]
    assert english.lyrics.tolist() == ["The lantern is here", *sung.lyrics[1:]]
    assert english.popularity.equals(sung.popularity)
    assert english.language[0] == "French"


def test_a_folder_with_the_name_of_a_corpus_is_not_passed_over(served, monkeypatch):
    monkeypatch.chdir(served)
    with pytest.raises(InputError, match=r"\./vietnam"):
        load_lyrics("vietnam")


@pytest.mark.parametrize("name", sorted(NAMED_CORPORA.keys() - {DEMO}))
def test_every_corpus_has_credit_and_pinned_files(name):
    assert reference.credit_lines([name])
    assert {len(bytes.fromhex(digest)) for digest in reference.checksums([name]).values()} == {32}


def test_an_address_names_the_commit_and_the_folder():
    assert reference.address("musicmood/valid_lyrics_200.csv").endswith(
        "/rasbt/musicmood/e1f741e738d0bccdd5764dab61c1331b7b5fe33f/dataset/validation/"
        "valid_lyrics_200.csv"
    )
