import json
import os
import shutil
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from sfl_lyrics import InputError, LyricsClassifier
from sfl_lyrics.storage import model_folder as saved
from sfl_lyrics.storage.model_folder import check_destination, load_model, save_model

FIXTURE = Path(__file__).parent / "fixtures" / "format1"


@pytest.fixture
def model(tmp_path):
    path = tmp_path / "model"
    save_model(path, "toy", {"name": "é"}, {"w": np.arange(3.0)}, {"report.txt": b"old"})
    return path


def edit(model, **changes):
    path = model / "model.json"
    path.write_text(json.dumps(json.loads(path.read_bytes()) | changes))


def test_format_1_always_loads_and_gives_the_same_probabilities():
    songs = pd.DataFrame(json.loads(FIXTURE.with_suffix(".json").read_bytes()))
    found = LyricsClassifier.load(FIXTURE).predict_proba(songs[["lyrics", "popularity"]])
    np.testing.assert_allclose(found, songs["probabilities"].tolist(), atol=2e-4)


def test_the_fixture_names_its_encoder_by_hub_name_and_commit():
    encoder = load_model(FIXTURE)[1]["encoder"]
    assert encoder["name"] == "sentence-transformers/all-MiniLM-L6-v2"
    assert len(bytes.fromhex(encoder["revision"])) == 20


def test_round_trip_survives_other_line_endings_and_lost_reports(model):
    described = model / "model.json"
    described.write_bytes(described.read_bytes().replace(b"\n", b"\r\n"))
    (model / "report.txt").unlink()
    kind, meta, arrays = load_model(model)
    assert (kind, meta, arrays["w"].tolist()) == ("toy", {"name": "é"}, [0, 1, 2])


def test_replacing_keeps_the_users_files_and_drops_stale_reports(model):
    (model / "mine").mkdir()
    (model / "mine" / "songs.csv").write_text("a")
    (model / "notes.md").write_text("b")
    save_model(model, "toy", {}, {})
    assert sorted(p.name for p in model.iterdir()) == [
        "arrays.npz",
        "mine",
        "model.json",
        "notes.md",
    ]
    assert (model / "mine" / "songs.csv").read_text() + (model / "notes.md").read_text() == "ab"


def test_a_users_file_is_not_replaced_by_a_new_report(model):
    (model / "card.txt").write_text("mine")
    with pytest.raises(InputError, match="not part of the model"):
        save_model(model, "other", {}, {}, {"card.txt": b"ours"})
    assert (model / "card.txt").read_text() == "mine"
    assert load_model(model)[0] == "toy"


@pytest.mark.parametrize("name", ["songs.csv", "model.json"])
def test_what_is_not_a_model_is_never_replaced(tmp_path, name):
    (tmp_path / name).write_text('{"format": 1}')
    for target in (tmp_path, tmp_path / name):
        with pytest.raises(InputError, match="is not a model"):
            save_model(target, "toy", {}, {})
    with pytest.raises(InputError, match="Cannot write"):
        check_destination(tmp_path / name / "below")
    assert [path.read_text() for path in tmp_path.iterdir()] == ['{"format": 1}']


def test_a_file_that_is_being_written_in_the_folder_is_left_alone(model):
    with (model / "fit.log").open("w") as log:
        print("before", file=log, flush=True)
        save_model(model, "new", {}, {})
        print("after", file=log)
    assert (model / "fit.log").read_text().split() == ["before", "after"]


@pytest.mark.skipif(os.name == "nt", reason="Windows has no such permissions")
def test_saving_again_keeps_a_private_model_private(model):
    for path in (*model.iterdir(), model):
        path.chmod(0o700 if path.is_dir() else 0o600)
    save_model(model, "new", {}, {}, {"report.txt": b"new", "other.txt": b"new"})
    assert {path.stat().st_mode & 0o077 for path in (*model.iterdir(), model)} == {0}


@pytest.mark.parametrize(("renames", "kind"), [(0, "toy"), (1, "toy"), (2, "new"), (3, "new")])
def test_an_interrupted_save_leaves_the_old_model_or_the_new(model, monkeypatch, renames, kind):
    steps = iter([Path.replace] * renames)

    def interrupt(*_):
        raise KeyboardInterrupt

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(Path, "replace", lambda *paths: next(steps, interrupt)(*paths))
        save_model(model, "new", {}, {"w": np.ones(2)}, {"report.txt": b"new"})
    assert load_model(model)[0] == kind
    save_model(model, "toy", {}, {})
    assert sorted(path.name for path in model.iterdir()) == ["arrays.npz", "model.json"]


@pytest.mark.parametrize("size", [0, 9, 50])
def test_a_cut_description_can_be_fitted_again(model, size):
    os.truncate(model / "model.json", size)
    with pytest.raises(InputError, match="fit it again"):
        load_model(model)
    save_model(model, "new", {}, {}, {"report.txt": b"new"})
    assert load_model(model)[0] == "new"


def test_objects_are_neither_saved_nor_loaded(model):
    objects = np.array([{"a": 1}], object)
    with pytest.raises(ValueError, match="allow_pickle"):
        save_model(model, "toy", {}, {"w": objects})
    np.savez(model / "arrays.npz", w=objects)
    manifest = json.loads((model / "model.json").read_bytes())
    edit(model, sha256=saved._checksum(manifest, (model / "arrays.npz").read_bytes()))
    with pytest.raises(InputError, match="damaged"):
        load_model(model)


@pytest.mark.parametrize(
    ("harm", "message"),
    [
        (shutil.rmtree, "no model folder"),
        (lambda m: [path.unlink() for path in m.iterdir()], "not a model"),
        (lambda m: (m / "arrays.npz").unlink(), "damaged"),
        (lambda m: os.truncate(m / "arrays.npz", 50), "damaged"),
        (lambda m: edit(m, format=1, text_features=1), "damaged"),
        (lambda m: edit(m, meta={"name": "e"}), "damaged"),
        (lambda m: edit(m, format="one"), "damaged"),
        (lambda m: edit(m, format=3), "later version"),
        (lambda m: edit(m, text_features=3), "later version"),
    ],
)
def test_a_model_that_cannot_be_used_says_why(model, harm, message):
    harm(model)
    with pytest.raises(InputError, match=message):
        load_model(model)


def test_a_classifier_needs_its_own_kind_and_parts(model):
    with pytest.raises(InputError, match="'toy', not 'classifier'"):
        LyricsClassifier.load(model)
    save_model(model, "classifier", {}, {})
    with pytest.raises(InputError, match="damaged"):
        LyricsClassifier.load(model)
