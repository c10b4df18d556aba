"""The command `map`, its colours, and its page in a browser."""

import json
import re
import shutil
from io import BytesIO
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from PIL import Image

from sfl_lyrics import ArchetypeModel, structural_features
from sfl_lyrics.catalogue.map.picture import map_figure
from sfl_lyrics.catalogue.map.scales import colour_scale
from sfl_lyrics.cli import main
from sfl_lyrics.corpus.demo import demo_corpus
from sfl_lyrics.plotting.style import render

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
    assert values(page, "archetype").to_dict() == wanted["label"].to_dict()
    assert values(page, "Theme").to_dict() == songs["theme"].to_dict()
    rhyme = structural_features(songs["lyrics"])["rhyme_density"]
    assert np.allclose(values(page, "rhyme_density")[songs.index].astype(float), rhyme, atol=1e-3)
    assert np.corrcoef(page["x"], wanted["x"][page["title"]])[0, 1] > 0.9999
    assert page["columns"][page["first"]]["name"] == "Theme"
    text = (tmp_path / "map.html").read_text("utf-8")
    assert "not shown: 1." in text and "<img src=x" not in text
    assert "confidential" not in text and SONGS["lyrics"][1].split("\n")[0] not in text
    assert (tmp_path / "map-figure.png").read_bytes().startswith(b"\x89PNG")


def test_lyrics_when_asked_and_a_map_of_one_song(tmp_path):
    assert draw(tmp_path, "--show-lyrics", songs=SONGS[["lyrics"]][:1]) == 0
    assert data(tmp_path)["lyrics"] == [SONGS["lyrics"][0]]
    assert data(tmp_path)["title"] == ["Row 0"]


def test_a_classifier_colours_a_new_map(tmp_path, capsys):
    assert draw(tmp_path, model=FIXTURES / "format1") == 0
    page = data(tmp_path)
    assert page["columns"][page["first"]]["name"] == "predicted"
    assert set(values(page, "predicted")) <= {"paired", "crossed", "loose"}
    assert "classifier has no map" in capsys.readouterr().err


def test_a_column_of_the_users_named_like_ours_is_kept_apart(tmp_path):
    assert draw(tmp_path, "--colour", "strength", songs=SONGS.assign(strength="high")) == 0
    page = data(tmp_path)
    assert set(values(page, page["columns"][page["first"]]["name"])) == {"high"}
    assert "high" not in set(values(page, "strength"))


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


@pytest.fixture
def page(tmp_path):
    playwright = pytest.importorskip("playwright.sync_api")
    names = ("chromium", "chromium-browser", "google-chrome")
    if not (chromium := next(filter(None, map(shutil.which, names)), None)):
        pytest.skip("needs Chromium on PATH")
    assert draw(tmp_path, "--colour", "archetype", "--colour", "theme") == 0
    quiet = ["--disable-background-networking", "--disable-component-update", "--disable-quic"]
    with playwright.sync_playwright() as driver:
        page = driver.chromium.launch(executable_path=chromium, args=quiet).new_page(offline=True)
        requests, errors = [], []
        page.on("request", lambda request: requests.append(request.url))
        page.on("pageerror", errors.append)
        page.on("console", lambda line: line.type == "error" and errors.append(line.text))
        page.goto(address := (tmp_path / "map.html").as_uri())
        page.wait_for_selector("body[data-ready]")
        yield page
        assert requests == [address]
        assert not errors  # a request that the page's policy blocks shows here
        assert page.evaluate("window.broken") is None


@pytest.mark.slow
def test_search_hover_zoom_and_colour_in_a_browser(page):
    from playwright.sync_api import expect

    expect(page.locator("#count")).to_have_text("39 songs")
    page.locator("#search").press_sequentially("artist 3")
    expect(page.locator("#results .row").first).to_contain_text("Artist 3")
    page.fill("#search", "no such song")
    expect(page.locator("#count")).to_have_text("0 of 39 songs")
    page.fill("#search", "CORACAO unico")
    expect(page.locator("#count")).to_have_text("1 of 39 songs")
    page.click("#results .row")  # which puts the song in the middle of the map
    page.fill("#search", "")
    expect(page.locator("#tip")).to_be_hidden()

    box = page.locator("#map").bounding_box()
    x, y = box["x"] + box["width"] / 2, box["y"] + box["height"] / 2
    page.mouse.move(x, y)
    archetype = ArchetypeModel.load(MODEL).predict(SONGS[:1])["label"][0]
    expect(page.locator("#tip")).to_have_text(f"Coração Único{HOSTILE}archetype: {archetype}")

    swatch = page.locator("#legend .row", has_text=archetype).locator(".swatch")
    wanted = [int(part) for part in re.findall(r"\d+", swatch.get_attribute("style"))]
    picture = Image.open(BytesIO(page.screenshot(style="#labels { display: none }")))
    assert np.allclose(picture.getpixel((int(x), int(y)))[:3], wanted, atol=55)

    label = page.locator("#labels div").first
    before = label.get_attribute("style")
    page.mouse.wheel(0, 500)
    expect(label).not_to_have_attribute("style", before)

    page.select_option("#colour", "theme")
    page.locator("#legend .row", has_text="love").click()
    expect(page.locator("#count")).to_have_text(
        f"{SONGS['theme'][:39].eq('love').sum()} of 39 songs"
    )
    expect(page.locator("#legend")).to_contain_text(HOSTILE)
    page.click("#reset")
    expect(page.locator("#count")).to_have_text("39 songs")
