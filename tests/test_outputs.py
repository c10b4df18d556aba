"""The rule for outputs: our own earlier output is replaced, and anything else is refused."""

import errno
import io
import os
from contextlib import contextmanager
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from matplotlib.figure import Figure

from sfl_lyrics.commands.inputs import writing
from sfl_lyrics.commands.outputs import check_replaceable, publish, write_manifest
from sfl_lyrics.errors import InputError
from sfl_lyrics.plotting.style import render
from sfl_lyrics.settings import load_settings
from sfl_lyrics.storage.atomic import atomic_file, scratch_beside
from sfl_lyrics.storage.model_folder import load_model, save_model
from sfl_lyrics.storage.tables import TABLE_FORMATS, array_writer, write_chunks

RESULTS = pd.DataFrame({"row": [0], "title": ["a"], "artist": ["b"], "p_x": [1], "status": ["ok"]})
PAGE = b"<!doctype html><meta content=\"default-src 'none'\"><title>A map of 9 songs</title>"


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.setenv("SFL_LYRICS_CACHE", str(tmp_path / "cache"))
    monkeypatch.chdir(tmp_path)


def command(*outputs, data="demo", join=""):
    with writing([data], load_settings(None, [f"input.join={join}"]), *outputs):
        for path in filter(None, outputs):
            with atomic_file(path) as draft:
                draft.write_bytes(os.urandom(8))


def refused(message, *outputs, **inputs):
    before = {path: path.read_bytes() for path in map(Path, outputs) if path.exists()}
    with pytest.raises(InputError, match=message):
        command(*outputs, **inputs)
    assert {path: path.read_bytes() for path in map(Path, outputs) if path.exists()} == before


@pytest.mark.parametrize("suffix", [*TABLE_FORMATS, ".npy", ".html", ".png", ".pdf"])
def test_ours_is_replaced_until_it_is_edited_and_yours_never(suffix):
    Path("ours" + suffix).touch()
    command("ours" + suffix, None)
    command("ours" + suffix)
    for name, message in {"ours": "has changed since", "yours": "not an earlier output"}.items():
        Path(name + suffix).write_text("title,lyrics\na,b")
        refused(message, name + suffix)


@pytest.mark.parametrize("suffix", TABLE_FORMATS)
def test_without_a_receipt_a_table_is_known_by_its_columns(suffix):
    write_chunks([RESULTS], "results" + suffix)
    command("results" + suffix)
    for table in (RESULTS.assign(checked=1), RESULTS.rename(columns={"p_x": "lyrics"})):
        write_chunks([table], "yours" + suffix)
        refused("not an earlier output", "yours" + suffix)


@pytest.mark.parametrize("kind", ["png", "pdf", "npy"])
def test_without_a_receipt_a_file_beside_needs_our_form_and_the_main_output(kind):
    ours, yours = io.BytesIO(), io.BytesIO()
    if kind == "npy":
        np.save(ours, np.float32([[0.6, 0.8], [np.nan, np.nan]]))
        np.save(yours, np.float32([[1, 2]]))
    else:
        ours.write(render(Figure((1, 1)), 10)[kind])
        Figure((1, 1)).savefig(yours, format=kind)
    (beside := Path(f"x-figure.{kind}")).write_bytes(ours.getvalue())
    refused("x-figure", "x.html", beside)
    Path("x.html").write_bytes(PAGE)
    beside.write_bytes(yours.getvalue())
    refused("x-figure", "x.html", beside)
    beside.write_bytes(ours.getvalue())
    command("x.html", beside)


def test_an_earlier_output_is_kept_while_it_is_an_input(link):
    Path("music").mkdir()
    link("music/linked", "../elsewhere")
    command("elsewhere/songs.csv")
    for data in ("elsewhere/songs.csv", "music"):
        refused("would replace input", "elsewhere/songs.csv", data=data)
    write_chunks([RESULTS], "music/results.csv")
    refused("would replace input", "music/results.csv", join="music")
    command("music/results.csv", data="music")


@pytest.mark.parametrize(("out", "message"), [(".", "is a folder"), ("file/a.csv", "Cannot write")])
def test_a_place_that_cannot_be_written_is_refused_before_the_work(out, message):
    Path("file").touch()
    with pytest.raises(InputError, match=message), writing(["demo"], load_settings(), out):
        pytest.fail("the work began")


def test_two_outputs_cannot_be_one_file():
    refused("same file", "out.csv", "./out.csv")


def test_a_failed_command_does_not_claim_an_edit_made_meanwhile():
    command("out.csv")
    with pytest.raises(KeyboardInterrupt), writing(["demo"], load_settings(), "out.csv"):
        Path("out.csv").write_text("edited")
        raise KeyboardInterrupt
    refused("has changed", "out.csv")


def run(out):
    with scratch_beside(out / "report.pdf") as scratch:
        (scratch / "report.pdf").write_text("new")
        write_manifest(scratch, {"command": "run"})
        publish(scratch, out)


def test_a_runs_result_is_kept_while_it_is_an_input(link):
    run(Path("run"))
    link("link", "run")
    with pytest.raises(InputError, match="would replace the input"):
        check_replaceable(Path("run"), "run", [Path("link/report.pdf")])


@pytest.mark.skipif(os.name == "nt", reason="Windows has no such permissions")
@pytest.mark.parametrize("mode", [0o600, 0o664])
def test_replacing_keeps_permissions_and_a_new_file_gets_the_usual_ones(mode):
    Path("usual").touch()
    files = [Path("out.csv"), Path("run/report.pdf"), Path("run/manifest.json")]
    for expected in (Path("usual").stat().st_mode & 0o777, mode):
        command("out.csv")
        run(Path("run"))
        assert {path.stat().st_mode & 0o777 for path in files} == {expected}
        for path in files:
            path.chmod(mode)


def test_the_scratch_folder_is_not_made_private_in_the_way_that_windows_passes_on(monkeypatch):
    modes, mkdir = [], os.mkdir
    monkeypatch.setattr(os, "mkdir", lambda path, mode: modes.append(mode) or mkdir(path, mode))
    write_chunks([RESULTS], "out.csv")
    assert modes == [0o777]


@contextmanager
def little_room():
    resource = pytest.importorskip("resource")
    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (20_000, limits[1]))
    try:
        yield
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)


@pytest.mark.parametrize(("rows", "width", "name"), [(1, 9000, "v.npy"), (9000, 1, "t.csv")])
def test_a_full_disk_names_the_file_that_did_not_fit(rows, width, name):
    def chunks():
        append(np.ones((1, width), np.float32))
        yield RESULTS.iloc[[0] * rows]

    with pytest.raises(InputError, match=name), little_room(), array_writer("v.npy") as append:
        write_chunks(chunks(), "t.csv")
    assert not list(Path().iterdir())


def test_a_full_disk_names_a_models_file_and_keeps_the_old_model():
    save_model("m", "old", {}, {})
    with pytest.raises(InputError, match=r"m/card\.png"), little_room():
        save_model("m", "new", {}, {}, {"card.png": bytes(30_000)})
    assert load_model("m")[0] == "old"


def test_a_full_disk_names_a_runs_file_and_not_its_draft():
    with (
        pytest.raises(InputError, match=r"[/\\]run[/\\]tables[/\\]a\.csv: No room"),
        scratch_beside(Path("run/report.pdf")) as scratch,
        atomic_file(scratch / "tables/a.csv"),
    ):
        raise OSError(errno.ENOSPC, "No room")
