"""The command `map`, its colours, and the data of its page."""

import json
import re
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from matplotlib.colors import to_rgb
from scipy.spatial.distance import pdist, squareform

from sfl_lyrics import ArchetypeModel, structural_features
from sfl_lyrics.catalogue.map.picture import map_figure
from sfl_lyrics.catalogue.map.related import similar_songs
from sfl_lyrics.catalogue.map.scales import colour_scale
from sfl_lyrics.cli import main
from sfl_lyrics.corpus.demo import demo_corpus
from sfl_lyrics.plotting.style import GREY, render

FIXTURES = Path(__file__).parent / "fixtures"
MODEL = FIXTURES / "format1-archetypes"
HOSTILE = "=$\\frac$ #1 </script><!--<img src=x onerror='window.broken=1'> $title"
SONGS = demo_corpus(40).assign(royalty="confidential")
SONGS.loc[0, ["title", "artist", "theme"]] = ["Coração Único", HOSTILE, HOSTILE]
SONGS.loc[39, "lyrics"] = "Instrumental"


def draw(folder, *options, songs=SONGS, model=MODEL, out="map.html"):
    songs.to_csv(folder / "songs.csv", index=False)
    args = ["map", folder / "songs.csv", "--out", folder / out, "--set", "plot.dpi=50", *options]
    return main([*map(str, args), *(["--model", str(model)] if model else [])])


def data(folder):
    page = (folder / "map.html").read_text("utf-8")
    return json.loads(re.search('type="application/json">(.*?)</script>', page)[1])


def values(page, name):
    column = next(column for column in page["columns"] if column["name"] == name)
    names = column["categories"]
    return pd.Series([names[v] if names else v for v in column["values"]], page["title"])


def test_the_page_has_the_models_answers_and_nothing_unasked(tmp_path):
    assert draw(tmp_path, "--colour", "Theme", "--colour", "rhyme_density") == 0
    page, songs = data(tmp_path), SONGS[:39].set_index("title")
    wanted = ArchetypeModel.load(MODEL).predict(SONGS[:39]).set_index("title")
    assert values(page, "Theme").to_dict() == wanted["label"].to_dict()
    assert values(page, "Theme (yours)").to_dict() == songs["theme"].to_dict()
    rhyme = structural_features(songs["lyrics"])["rhyme_density"]
    assert np.allclose(values(page, "Rhyme density")[songs.index].astype(float), rhyme, atol=1e-3)
    assert np.corrcoef(page["x"], wanted["x"][page["title"]])[0, 1] > 0.9999
    assert not any("_" in column["name"] for column in page["columns"])
    words = ArchetypeModel.load(MODEL).describe().set_index("name")["words"]
    for theme in page["themes"]:
        members = wanted.loc[[page["title"][song] for song in theme["members"]], "label"]
        assert list(members) == [theme["name"]] * sum(wanted["label"] == theme["name"])
        assert ", ".join(theme["words"]) == words[theme["name"]]
    text = (tmp_path / "map.html").read_text("utf-8")
    assert "not shown: 1." in text and "<img src=x" not in text
    assert "confidential" not in text and SONGS["lyrics"][1].split("\n")[0] not in text
    assert (tmp_path / "map-figure.png").read_bytes().startswith(b"\x89PNG")


def test_lyrics_when_asked_and_a_map_of_one_song(tmp_path):
    assert draw(tmp_path, "--show-lyrics", songs=SONGS[["lyrics"]][:1]) == 0
    assert data(tmp_path)["lyrics"] == [SONGS["lyrics"][0]]
    assert data(tmp_path)["title"] == ["Row 0"] and data(tmp_path)["similar"] == [[]]


def test_a_map_replaces_an_earlier_map_but_no_other_figure(tmp_path):
    (tmp_path / "map-figure.png").write_text("my own picture")
    assert draw(tmp_path, songs=SONGS[:3]) == 2
    assert (tmp_path / "map-figure.png").read_text() == "my own picture"
    (tmp_path / "map-figure.png").unlink()
    assert draw(tmp_path, songs=SONGS[:3]) == draw(tmp_path, songs=SONGS[:2]) == 0
    assert len(data(tmp_path)["row"]) == 2


def test_the_spellings_of_one_artist_share_a_colour(tmp_path):
    assert draw(tmp_path, songs=SONGS[:3].assign(artist=["The Tide", "the-tide", "Mast"])) == 0
    assert sorted(values(data(tmp_path), "Artist")) == ["Mast", "The Tide", "The Tide"]


def test_a_classifier_colours_a_new_map(tmp_path, capsys):
    assert draw(tmp_path, model=FIXTURES / "format1") == 0
    page = data(tmp_path)
    assert set(values(page, "Predicted label")) <= {"paired", "crossed", "loose"}
    assert "classifier has no map" in capsys.readouterr().err


def test_a_column_of_the_users_named_like_ours_is_kept_apart(tmp_path):
    assert draw(tmp_path, "--colour", "strength", songs=SONGS.assign(strength="high")) == 0
    page = data(tmp_path)
    assert set(values(page, "Strength")) == {"high"}
    assert "high" not in set(values(page, "Fit to its theme"))


@pytest.mark.parametrize(
    ("options", "changes", "message"),
    [
        (["--colour", "them"], {}, "Did you mean 'theme'"),
        (["--colour", "lyrics"], {}, "--show-lyrics"),
        (["--colour", "predicted"], {}, "needs a classifier"),
        ([], {"out": "songs.csv"}, "name it .html"),
        ([], {"songs": SONGS[39:]}, "nothing to map"),
        ([], {"songs": SONGS[:5], "model": None}, "at least 10"),
        ([], {"model": FIXTURES}, "not a model"),
    ],
)
def test_refusals_leave_nothing_behind(tmp_path, capsys, options, changes, message):
    assert draw(tmp_path, *options, **changes) == 2
    assert message in capsys.readouterr().err
    assert [path.name for path in tmp_path.iterdir()] == ["songs.csv"]


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize(
    "column",
    [
        [HOSTILE, "_hidden", "사랑 \x1b", "x" * 500] * 10,
        [None] * 40,
        [*range(38), np.inf, None],
        [f"Artist {number}" for number in range(40)],
        [["rock", "pop"], True, pd.Timestamp("2001-02-03"), 7] * 10,
    ],
)
def test_any_column_colours_a_figure(column):
    songs = pd.DataFrame({"x": range(40), "y": 0.0, "label": ["$\\frac$", "사랑"] * 20})
    scale = colour_scale(HOSTILE, pd.Series(column))
    assert len(scale.shades) == 40 and max(scale.shades) < len(scale.palette)
    assert scale.ticks or sum(entry.count for entry in scale.legend) == 40
    json.dumps(scale.values, allow_nan=False)
    figure = map_figure(songs, scale, HOSTILE)
    render(figure, dpi=30)
    assert "$\\frac$" in [text.get_text() for text in figure.axes[0].texts]


def test_numbers_are_shaded_in_order_even_when_read_as_text():
    scale = colour_scale("views", pd.Series([str(10**power) for power in range(15)] + [""]))
    assert scale.shades[:15] == sorted(set(scale.shades[:15]))
    assert scale.values[-1] is None and scale.legend[0].count == 1


@pytest.mark.parametrize("decades", [[1970, 1980, 1990], ["80s", "90s", "00s"]])
def test_decades_keep_their_order_and_run_from_dark_to_light(decades):
    scale = colour_scale("decade", pd.Series(np.repeat(decades, [1, 3, 2])[::-1]))
    assert [(e.name, e.count) for e in scale.legend] == [
        *zip(map(str, decades), [1, 3, 2], strict=True)
    ]
    lightness = [np.dot(to_rgb(colour), [0.2, 0.7, 0.1]) for colour in scale.palette[:-1]]
    assert lightness == sorted(lightness)


def test_many_dates_get_a_colour_bar_and_a_stray_is_grey():
    days = [f"2001-01-{day:02}" for day in range(31, 0, -1)]
    scale = colour_scale("released", pd.Series([*days, "unknown"]))
    assert scale.ticks == ["2001-01-01", "2001-01-16", "2001-01-31"]
    assert scale.shades == [*range(30, -1, -1), 31] and scale.palette[31] == GREY


def test_similar_songs_are_the_nearest_other_groups_by_cosine():
    random = np.random.default_rng(0)
    groups = random.integers(400, size=500)
    vectors = (random.normal(size=(400, 8)) + 3).astype(np.float32)[groups]
    distances = squareform(pdist(vectors - vectors.mean(axis=0), "cosine"))
    distances[(groups[:, None] == groups) | pd.Series(groups).duplicated().to_numpy()] = np.inf
    assert similar_songs(vectors, groups) == np.argsort(distances)[:, :10].tolist()
    vectors[0] = 0  # a song with no known word
    assert similar_songs(vectors, groups)[0] == []
