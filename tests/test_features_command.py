import socket

import numpy as np
import pandas as pd
import pytest

from sfl_lyrics.catalogue import base
from sfl_lyrics.cli import main
from sfl_lyrics.commands import features as command
from sfl_lyrics.commands import stream
from sfl_lyrics.corpus.demo import demo_corpus
from sfl_lyrics.embedding.sentences import embed
from sfl_lyrics.errors import InputError
from sfl_lyrics.features.structure import structural_features
from sfl_lyrics.settings import load_settings

SETTINGS = load_settings()


@pytest.fixture
def songs(tmp_path, monkeypatch):
    """Seven rows in chunks of two, of which the whole first chunk and one more row are unusable."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(base, "CHUNK_SIZE", 2)
    table = demo_corpus(7)
    table.loc[[0, 1, 4], "lyrics"] = ["", "Instrumental", ""]
    table.to_csv("songs.csv", index=False)
    return table


def test_each_row_keeps_its_place(songs, tmp_path, capsys):
    command.features(["songs.csv"], tmp_path / "out.parquet", SETTINGS, extended=True)
    table = pd.read_parquet("out.parquet")
    ok = table["status"] == "ok"
    assert table["row"].tolist() == list(range(7))
    assert table["title"].tolist() == songs["title"].tolist()
    assert table["status"][~ok].to_dict() == {0: "empty", 1: "instrumental", 4: "empty"}
    expected = structural_features(songs["lyrics"][ok], extended=True).reindex(table.index)
    pd.testing.assert_frame_equal(table[list(expected)], expected)
    assert "Read 7 rows: 4 ok" in capsys.readouterr().err


def test_embeddings_line_up_with_the_table(songs, tmp_path):
    command.features(["songs.csv"], tmp_path / "out.csv", SETTINGS, embeddings=tmp_path / "e.npy")
    vectors, ok = np.load("e.npy"), (pd.read_csv("out.csv")["status"] == "ok").to_numpy()
    assert np.isnan(vectors[~ok]).all()
    assert np.array_equal(vectors[ok], embed(songs["lyrics"][ok]))


@pytest.mark.parametrize(("out", "array"), [("out.doc", "e.npy"), ("out.csv", "e.txt")])
def test_a_bad_name_leaves_neither_file(songs, tmp_path, out, array):
    with pytest.raises(InputError, match="must end in"):
        command.features(["songs.csv"], tmp_path / out, SETTINGS, embeddings=tmp_path / array)
    assert [path.name for path in tmp_path.iterdir()] == ["songs.csv"]


@pytest.mark.parametrize(
    ("data", "join"), [("songs.csv", ""), (".", ""), ("demo", "other.csv, songs.csv")]
)
def test_an_input_is_not_overwritten(songs, tmp_path, data, join):
    (tmp_path / "other.csv").write_text("title,genre")
    before = (tmp_path / "songs.csv").read_bytes()
    settings = load_settings(None, [f"input.join={join}"])
    with pytest.raises(InputError, match="would replace"):
        command.features([data], tmp_path / "songs.csv", settings)
    assert (tmp_path / "songs.csv").read_bytes() == before


def test_other_names_of_an_input_and_its_folder_are_refused(songs, tmp_path):
    (tmp_path / "alias.csv").hardlink_to("songs.csv")
    for out in ("alias.csv", tmp_path, "nowhere/../songs.csv"):
        with pytest.raises(InputError, match="would replace"):
            command.features(["songs.csv"], out, SETTINGS)


def test_a_forgotten_output_name_costs_no_catalogue(songs, tmp_path):
    """The shell turns `--out *.csv` into `--out first.csv songs.csv`."""
    (tmp_path / "first.csv").write_bytes(before := (tmp_path / "songs.csv").read_bytes())
    assert main(["features", "--out", "first.csv", "songs.csv"]) == 2
    assert (tmp_path / "first.csv").read_bytes() == before


def test_the_users_columns_are_kept_and_a_second_run_replaces_the_first(songs):
    for keep in ([], ["--keep", "theme"]):
        assert main(["features", "songs.csv", "--out", "out.csv", *keep]) == 0
    assert pd.read_csv("out.csv")["theme"].tolist() == songs["theme"].tolist()


def test_a_missing_extra_is_named(monkeypatch):
    monkeypatch.setattr("sfl_lyrics.errors.find_spec", lambda name: None)
    with pytest.raises(InputError, match=r"\.\[dask\]"):
        list(stream.map_on_cluster(sum, [[1]], scheduler="unused"))


@pytest.mark.slow
@pytest.mark.parametrize("listening", [False, True])
def test_a_scheduler_that_does_not_answer_is_named(monkeypatch, listening):
    monkeypatch.setattr(stream, "CONNECT_SECONDS", 1)
    with socket.socket() as silent:
        silent.bind(("127.0.0.1", 0))
        if listening:
            silent.listen()
        address = f"tcp://127.0.0.1:{silent.getsockname()[1]}"
        with pytest.raises(InputError, match=f"No Dask scheduler answers at {address}"):
            list(stream.map_on_cluster(sum, [[1]], scheduler=address))
