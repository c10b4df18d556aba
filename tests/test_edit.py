"""Renaming, merging and dropping archetypes."""

import shutil
from copy import deepcopy
from pathlib import Path

import pandas as pd
import pytest

from sfl_lyrics import ArchetypeModel
from sfl_lyrics.cli import main
from sfl_lyrics.corpus.demo import demo_corpus
from sfl_lyrics.errors import InputError

SONGS = demo_corpus(100)


@pytest.fixture(scope="module")
def fitted():
    model = ArchetypeModel(5).fit(SONGS)
    return model.edit(rename=dict(zip(model.describe()["name"], "abcde", strict=True)))


@pytest.fixture
def model(fitted):
    return deepcopy(fitted)


def sizes(model):
    return model.describe().set_index("name")["songs"].to_dict()


def test_the_command_changes_only_the_songs_that_it_names(model, tmp_path):
    before = model.predict(SONGS)
    model.save(tmp_path)
    changes = ["--rename", "b", "=B", "--merge", "=B", "d", "--drop", "c"]
    assert main(["edit", str(tmp_path), *changes]) == 0
    edited = ArchetypeModel.load(tmp_path)
    after, kept = edited.predict(SONGS), before["label"] != "c"
    assert after["label"][kept].equals(before["label"][kept].replace({"b": "=B", "d": "=B"}))
    assert after[["x", "y"]].equals(before[["x", "y"]])
    assert sizes(edited) == after["label"].value_counts().to_dict()
    assert edited.describe()["songs"].is_monotonic_decreasing
    assert set(pd.read_csv(tmp_path / "archetypes.csv")["name"]) == {"a", "'=B", "e"}


def test_a_dropped_archetypes_songs_go_to_their_next_nearest(model):
    closeness = model.archetypes_.closeness(model.embed(SONGS["lyrics"]))
    wanted = ["bcde"[k] for k in closeness[:, 1:].argmax(axis=1)]
    assert model.edit(drop=["a"]).predict(SONGS)["label"].tolist() == wanted


def test_a_merged_profile_is_that_of_all_its_songs(model):
    own = model.predict(SONGS)["label"].isin(["b", "c", "d"])
    merged = model.edit(merge=[("b", "c"), ("c", "d")]).describe().set_index("name").loc["b"]
    assert merged["songs"] == own.sum()
    assert merged["popularity"] == pytest.approx(SONGS["popularity"][own].mean(), abs=2e-3)


def test_two_names_can_be_swapped(model):
    before = sizes(model)
    assert sizes(model.edit(rename={"a": "b", "b": "a"}))["b"] == before["a"]


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"drop": ["z"]}, "no archetype 'z'. There are: a; b"),
        ({"rename": {"a": "b"}}, "merge them"),
        ({"rename": {"a": " "}}, "one line of text"),
        ({"merge": [("a", "a")]}, "two or more different"),
        ({"merge": [("a", "b")], "drop": ["c", "d", "e"]}, "At least two"),
    ],
)
def test_a_refused_edit_changes_nothing(fitted, model, change, message):
    with pytest.raises(InputError, match=message):
        model.edit(**change)
    assert model.predict(SONGS[:20]).equals(fitted.predict(SONGS[:20]))


def test_an_edited_report_is_noticed_and_kept(model, tmp_path):
    model.save(tmp_path)
    table = pd.read_csv(report := tmp_path / "archetypes.csv")
    table.replace({"name": {"a": "Mine"}}).to_csv(report, index=False)
    with pytest.warns(UserWarning, match="--rename OLD NEW"):
        ArchetypeModel.load(tmp_path)
    assert main(["edit", str(tmp_path), "--rename", "b", "Other"]) == 0
    assert "Mine" in (tmp_path / "archetypes-edited-1.csv").read_text()


@pytest.mark.filterwarnings("error:.*was edited")
def test_a_format_1_model_can_be_edited(tmp_path):
    fixture = Path(__file__).parent / "fixtures" / "format1-archetypes"
    folder = shutil.copytree(fixture, tmp_path / "model")
    (a, na), (b, nb), (c, nc) = sizes(ArchetypeModel.load(folder)).items()
    assert main(["edit", str(folder), "--merge", b, c]) == 0
    edited, expected = ArchetypeModel.load(folder), pd.read_json(fixture.with_suffix(".json"))
    assert sizes(edited) == {a: na, b: nb + nc}
    assert list(edited.predict(expected["lyrics"])["label"]) == list(
        expected["label"].replace(c, b)
    )
