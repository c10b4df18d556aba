"""Shares of archetypes, classes and tags along a column."""

import numpy as np
import pandas as pd
import pytest

from sfl_lyrics import ArchetypeModel, LyricsClassifier
from sfl_lyrics.catalogue.trends import _grouped, plot_trends, trends
from sfl_lyrics.cli import main
from sfl_lyrics.corpus.demo import demo_corpus
from sfl_lyrics.errors import InputError

SONGS = demo_corpus(90).assign(decade=["00s"] * 50 + ["80s"] * 10 + ["90s"] * 25 + [None] * 5)


@pytest.fixture(scope="module")
def model():
    return ArchetypeModel(3).fit(SONGS)


def test_counts_are_those_of_predict_and_intervals_are_wilsons(model):
    table = trends(model, SONGS, by="decade")
    assert list(table["decade"].unique()) == ["80s", "90s", "00s", "(missing)"]
    wanted = pd.crosstab(SONGS["decade"].fillna("(missing)"), model.predict(SONGS)["label"])
    assert table.set_index(["decade", "label"])["songs"].to_dict() == wanted.stack().to_dict()
    p, n, z = table["songs"] / table["total"], table["total"], 1.959964
    reach = z * np.sqrt(p * (1 - p) / n + z**2 / 4 / n**2)
    assert np.allclose(table["high"], (p + z**2 / 2 / n + reach) / (1 + z**2 / n), atol=1e-4)
    assert np.allclose(table["low"], (p + z**2 / 2 / n - reach) / (1 + z**2 / n), atol=1e-4)


@pytest.mark.parametrize("tags", [False, True])
def test_classes_and_tags(tags):
    is_love = SONGS["theme"] == "love"
    labels = [["love", "slow"] if love else ["other"] for love in is_love]
    fitted = LyricsClassifier(evaluate=False).fit(SONGS, labels if tags else [x[0] for x in labels])
    table = trends(fitted, SONGS, by="theme").query("theme == 'love'").set_index("label")
    assert (table["total"] == is_love.sum()).all() and table["share"]["other"] < 0.2
    assert (table["share"].drop("other") > 0.8).all() and len(table) == 2 + tags


def test_groups_keep_their_order_or_come_largest_first():
    assert list(_grouped(pd.Series([2001, None, 1999])).categories) == [1999, 2001, "(missing)"]
    assert list(_grouped(pd.Series(["a", "b", "b"])).categories) == ["b", "a"]
    assert list(_grouped(pd.Series(range(1000))).categories[:2]) == ["0 to 49", "50 to 99"]


def test_the_chart_has_a_panel_for_each_label(model):
    for by, drawn in {"decade": "get_xticklabels", "theme": "get_yticklabels"}.items():
        table = trends(model, SONGS, by=by)
        axes = plot_trends(table).axes
        assert {ax.get_title() for ax in axes} == set(model.describe()["name"])
        assert getattr(axes[0], drawn)()[0].get_text() == table[by][0]


def test_the_command_writes_the_table_and_its_chart(model, tmp_path):
    model.save(tmp_path / "model")
    SONGS.to_csv(tmp_path / "songs.csv", index=False)
    paths = [str(tmp_path / name) for name in ("model", "songs.csv", "trends.csv")]
    assert main(["trends", *paths[:2], "--by", "Decade", "--out", paths[2]]) == 0
    assert list(pd.read_csv(paths[2])["songs"]) == list(trends(model, SONGS, by="decade")["songs"])
    assert (tmp_path / "trends.png").read_bytes().startswith(b"\x89PNG")


def test_a_wrong_or_empty_column_is_named(model):
    with pytest.raises(InputError, match="decade"):
        trends(model, SONGS, by="decades")
    with pytest.raises(InputError, match="has a value in the column 'decade'"):
        trends(model, SONGS[85:], by="decade")
