"""Downloading the reference corpus, from a server on this machine with two made-up files."""

import json
from functools import partial
from hashlib import sha256
from http.server import HTTPServer, SimpleHTTPRequestHandler
from threading import Thread

import pytest

from sfl_lyrics.corpus import reference
from sfl_lyrics.corpus.load import load_lyrics
from sfl_lyrics.errors import InputError

HIT = {"title": "Lantern", "artist": "Artist 12", "lyrics": "Row home", "pos": 100, "year": 1999}
FILES = {
    "billboard/1999.json": json.dumps([HIT]).encode(),
    "brazil/funk.csv": 'lyric\n" \nLeva a canção\npra casa "\n" "\n'.encode(),
}


@pytest.fixture
def served(tmp_path, monkeypatch):
    root = tmp_path / "served"
    for name, content in FILES.items():
        (root / name).parent.mkdir(parents=True)
        (root / name).write_bytes(content)
    server = HTTPServer(("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=root))
    Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
    addresses = {
        part: f"http://127.0.0.1:{server.server_port}/{part}/" for part in reference.ADDRESSES
    }
    digests = {name: sha256(content).hexdigest() for name, content in FILES.items()}
    monkeypatch.setattr(reference, "ADDRESSES", addresses)
    monkeypatch.setattr(reference, "checksums", lambda: digests)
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


def test_every_pinned_file_has_an_address_and_a_checksum():
    for name, digest in reference.checksums().items():
        assert name.split("/")[0] in reference.ADDRESSES
        assert len(bytes.fromhex(digest)) == 32
