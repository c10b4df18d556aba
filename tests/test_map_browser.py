"""The map's page in Chromium, at desktop and phone size. All the songs are made up."""

import csv
import re
import shutil
from io import BytesIO

import numpy as np
import pandas as pd
import pytest
from PIL import Image
from scipy.spatial.distance import cdist

from sfl_lyrics.catalogue.map.page import map_page
from sfl_lyrics.catalogue.map.scales import categorical_scale, colour_scale
from sfl_lyrics.storage.tables import spreadsheet_safe

playwright = pytest.importorskip("playwright.sync_api")
expect = playwright.expect
pytestmark = pytest.mark.slow

HOSTILE = "=1+1, \"x\" </script><!--<img src=x onerror='window.broken=1'> $title"
SEA, ROAD, LONG = (
    "harbor, tide, anchor",
    "diesel, motel, gravel",
    "congregation, resurrection, hallelujah",
)
WORDS = {SEA: ["harbor", "tide", "anchor", "mast"], ROAD: ["diesel"], LONG: [], HOSTILE: [HOSTILE]}
CREDITS = [
    ("Lady Marlowe", "The Paper Boats"),
    ("Harbour Lights", "Marlowe"),
    ("Cherish the Teacher", "Salt and Pepper-Pot"),
    ("Lantern", "Cher Ami"),
    ("Coração Único", HOSTILE),
    ("-7", "!!!"),
]
SIZES = {
    "desktop": {"viewport": {"width": 1280, "height": 720}},
    "phone": {"viewport": {"width": 390, "height": 844}, "has_touch": True, "is_mobile": True},
}


def made_up_songs():
    """Four clouds, whose places have nothing to do with the songs' vectors."""
    random, row = np.random.default_rng(0), np.arange(240)
    theme = np.array([0, 1, 0, 2, 3, 0, 0, 1])[row % 8]
    x, y = (np.array([[0, 0], [9, 5], [-12, 4], [11, -5]])[theme] + random.normal(size=(240, 2))).T
    credits = CREDITS + [(f"Song {n}", f"Artist {n % 30}") for n in row[len(CREDITS) :]]
    songs = pd.DataFrame(credits, columns=["title", "artist"]).assign(row=row, x=x, y=y)
    songs = songs.assign(artist_key=songs["artist"], duplicate_group=row, lyrics="a secret line")
    songs["label"], songs["closeness"] = np.array(list(WORDS))[theme], random.random(240)
    songs["decade"] = random.choice(["1970s", "1980s", "1990s"], 240, p=[0.2, 0.5, 0.3])
    songs.loc[4, ["lyrics", "x", "y"]] = f"the {HOSTILE} lamplighter", 16, -10  # alone in a corner
    vectors = random.normal(size=(240, 16)).astype(np.float32)
    return songs, vectors / np.linalg.norm(vectors, axis=1, keepdims=True)


SONGS, VECTORS = made_up_songs()
CENTRED = VECTORS - VECTORS.mean(axis=0)


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("maps")
    scales = [categorical_scale("Theme", SONGS["label"]), colour_scale("Decade", SONGS["decade"])]
    for name in ("map", "lyrics"):
        options = {"title": "A map", "note": "Not shown: 3.", "show_lyrics": name == "lyrics"}
        page = map_page(SONGS, VECTORS, WORDS, scales, **options)
        (folder / f"{name}.html").write_text(page, encoding="utf-8")
    (folder / "other.html").write_text("<p>Another page")
    return folder


@pytest.fixture(scope="module")
def browser():
    names = ("chromium", "chromium-browser", "google-chrome")
    if not (chromium := next(filter(None, map(shutil.which, names)), None)):
        pytest.skip("needs Chromium on PATH")
    quiet = ["--disable-background-networking", "--disable-component-update", "--disable-quic"]
    with playwright.sync_playwright() as driver:
        yield driver.chromium.launch(executable_path=chromium, args=quiet)


def visit(page, address):
    page.goto(address)
    page.wait_for_selector("body[data-ready]")


@pytest.fixture(scope="module", params=SIZES)
def tab(request, browser):
    tab = browser.new_page(offline=True, **SIZES[request.param])
    tab.faults = []  # a request that the page's policy blocks shows as an error
    tab.on("request", lambda sent: sent.url.startswith("file:") or tab.faults.append(sent.url))
    tab.on("pageerror", lambda error: tab.faults.append(error))
    tab.on("console", lambda line: line.type == "error" and tab.faults.append(line.text))
    yield tab
    tab.close()


@pytest.fixture
def page(tab, folder):
    """The map as it opens. Only the fragment of the address changes, so it is loaded just once."""
    visit(tab, f"{(folder / 'map.html').as_uri()}#")
    tab.evaluate("document.activeElement.blur()")
    tab.faults.clear()
    yield tab
    assert not tab.faults and tab.evaluate("window.broken") is None


def names(place):
    return place.locator(".row .name").all_inner_texts()


def section(page, heading):
    return page.locator("#details section", has=page.locator("h3", has_text=heading))


def centre(place):
    box = place.bounding_box()
    return np.array([box["x"] + box["width"] / 2, box["y"] + box["height"] / 2])


def lies_in(inner, outer):
    one, other = inner.bounding_box(), outer.bounding_box()
    return all(
        other[at] - 1 <= one[at] and one[at] + one[size] <= other[at] + other[size] + 1
        for at, size in (("x", "width"), ("y", "height"))
    )


def settle(page):
    page.evaluate(
        "async () => { for (const _ of [1, 2]) await new Promise(requestAnimationFrame) }"
    )


def press(page, *keys):
    for key in keys:
        page.keyboard.press(key)
    settle(page)


def touch(page, point):
    (page.touchscreen.tap if page.viewport_size["width"] < 700 else page.mouse.click)(*point)


def find(page, query):
    page.fill("#search", query)
    return names(page.locator("#results"))


def open_song(page, query):
    find(page, query)
    press(page, "Enter")


def test_it_opens_on_the_themes_with_whole_names_and_says_what_a_dot_is(page):
    expect(page.get_by_text("Each dot is a song")).to_be_in_viewport()
    expect(page.get_by_text("Not shown: 3.")).to_be_hidden()
    assert page.input_value("#colour") == "Theme"
    assert names(page.locator("#legend")) == [SEA, ROAD, HOSTILE, LONG]
    for label in page.locator("#labels div").all():
        assert label.is_visible() and lies_in(label, page.locator("#map"))
    clipped = "nodes => nodes.filter((node) => node.scrollWidth > node.clientWidth).length"
    assert page.locator("html, aside, #legend .name, #labels div").evaluate_all(clipped) == 0


def test_a_theme_opens_to_its_words_size_typical_songs_and_full_list(page):
    touch(page, centre(page.locator("#labels div", has_text=SEA)))
    expect(page.locator("#card")).to_contain_text("120 songs, 50.0%")
    expect(page.locator("#card")).to_contain_text("harbor, tide, anchor, mast")
    expect(page.locator("#count")).to_have_text("120 of 240 songs")
    members = SONGS[SONGS["label"] == SEA].sort_values("closeness", ascending=False)
    assert names(section(page, "Typical songs")) == list(
        members.drop_duplicates("artist").title[:5]
    )
    page.locator("#card").get_by_text("Showing 100 of 120").click()
    assert names(section(page, "All its songs")) == list(members["title"])


def test_a_song_opens_to_its_most_similar_in_the_full_space(page):
    open_song(page, "Lady Marlowe")
    wanted = list(SONGS["title"][np.argsort(cdist(CENTRED[:1], CENTRED, "cosine")[0])[1:11]])
    assert names(section(page, "Most similar")) == wanted
    section(page, "Most similar").locator(".row").last.click()
    expect(page.locator("#card h2")).to_have_text(wanted[-1])
    assert "a secret line" not in page.content()


def test_a_card_starts_at_its_top_leaves_its_dot_in_sight_and_closes(page):
    page.locator("#legend .row", has_text=SEA).click()
    section(page, "All its songs").locator(".row").nth(90).click()
    page.locator("#details").evaluate("node => node.scrollTop = 999")
    section(page, "Most similar").locator(".row").last.click()
    assert page.locator("#details").evaluate("node => node.scrollTop") == 0
    press(page, "Escape")
    expect(page.locator("#card h2")).to_have_text(SEA)
    page.get_by_label("Close").click()
    expect(page.locator("#card")).to_be_hidden()

    page.click("#reset")
    open_song(page, "CORACAO unico")  # in the corner that the card would cover
    dot = centre(page.locator("#ring"))
    assert page.evaluate("([x, y]) => document.elementFromPoint(x, y).id", list(dot)) == "canvas"
    press(page, "Escape")
    touch(page, dot)
    expect(page.locator("#card h2")).to_have_text("Coração Único")
    swatch = page.locator("#card .swatch").first.get_attribute("style")
    pixel = Image.open(BytesIO(page.screenshot())).getpixel(tuple(dot.astype(int)))
    assert np.allclose(pixel[:3], [int(part) for part in re.findall(r"\d+", swatch)], atol=55)


def test_search_ranks_an_exact_artist_then_whole_words_then_parts(page):
    assert find(page, "marlowe") == ["Harbour Lights", "Lady Marlowe"]
    assert find(page, "cher") == ["Lantern", "Cherish the Teacher"]
    expect(page.locator("#count")).to_have_text("1 of 240 songs")
    for query in ("salt & pepper pot", "Salt and Pepperpot", "salt and pepper-pot - cherish"):
        assert find(page, query) == ["Cherish the Teacher"]
    assert find(page, "The Paper Boats - Lady Marlowe") == ["Lady Marlowe"]
    assert find(page, "!!!") == ["-7"]
    assert find(page, "no such song") == []
    expect(page.locator("#results")).to_have_text("No song matches.")
    assert len(find(page, "song")) == 100
    page.get_by_text("Showing 100 of 234").click()
    page.get_by_text("Showing 200 of 234").click()
    assert len(set(names(page.locator("#results")))) == 234


def test_a_search_while_zoomed_in_brings_its_matches_into_view(page):
    press(page, *["+"] * 10)
    expect(page.locator("#labels div", has_text=LONG)).to_be_hidden()
    for _ in find(page, "marlowe"):
        press(page, "ArrowDown")
        assert lies_in(page.locator("#ring"), page.locator("#map"))


def test_arrow_keys_move_the_view_their_way_and_walk_the_results(page):
    label = page.locator("#labels div", has_text=SEA)
    before = centre(label)
    press(page, "ArrowRight", "ArrowUp")
    assert np.sign(centre(label) - before).tolist() == [-1, 1]  # so the map slides left and down
    find(page, "marlowe")
    press(page, "ArrowDown", "ArrowDown")
    expect(page.locator("#tip b")).to_have_text("Lady Marlowe")
    press(page, "ArrowUp", "Enter")
    expect(page.locator("#card h2")).to_have_text("Harbour Lights")


def test_a_filter_outlasts_a_change_of_colour_and_decades_are_in_order(page):
    page.locator("#legend .row", has_text=ROAD).click()
    press(page, "Escape")
    page.select_option("#colour", "Decade")
    expect(page.locator("#count")).to_have_text("60 of 240 songs")
    counts = SONGS[SONGS["label"] == ROAD].groupby("decade").size()
    assert names(page.locator("#legend")) == ["1970s", "1980s", "1990s"]
    assert page.locator("#legend .minor").all_inner_texts() == list(map(str, counts))
    page.locator("#legend .row", has_text="1980s").click()
    expect(page.locator("#count")).to_have_text(f"{counts['1980s']} of 240 songs")
    page.locator("#filters button", has_text=ROAD).click()
    expect(page.locator("#count")).to_have_text(f"{SONGS.decade.eq('1980s').sum()} of 240 songs")


def test_the_address_holds_the_view_and_back_undoes_a_step(page, folder):
    page.select_option("#colour", "Decade")
    page.locator("#legend .row", has_text=SONGS["decade"][1]).click()
    page.mouse.move(0, 0)  # or it would point at a song of the card
    press(page, "+", "ArrowRight")
    open_song(page, "Harbour Lights")
    dot, count = centre(page.locator("#ring")), page.inner_text("#count")
    page.goto((folder / "other.html").as_uri())
    page.go_back()
    page.wait_for_selector("body[data-ready]")
    expect(page.locator("#card h2")).to_have_text("Harbour Lights")
    assert (page.input_value("#colour"), page.inner_text("#count")) == ("Decade", count)
    assert names(page.locator("#legend"))[0] == "1970s"
    assert np.allclose(centre(page.locator("#ring")), dot, atol=2)
    for _ in ("song", "search", "filter", "colour"):
        page.go_back()
    expect(page.locator("#colour")).to_have_value("Theme")
    assert names(page.locator("#legend"))[0] == SEA and page.input_value("#search") == ""
    visit(page, f"{page.url.partition('#')[0]}#song=999&theme=gone&colour=gone&view=a_b")
    expect(page.locator("#card")).to_be_hidden()


def test_a_list_downloads_whole_and_its_text_stays_text(page):
    page.select_option("#colour", "Decade")
    for decade, songs in SONGS.groupby("decade"):
        page.locator("#legend .row", has_text=decade).click()
        with page.expect_download() as download:
            page.locator("#results").get_by_text("Download").click()
        header, *rows = csv.reader(download.value.path().read_text("utf-8-sig").splitlines())
        assert header == ["Row", "Title", "Artist", "Theme", "Decade"]
        wanted = songs[["row", "title", "artist", "label", "decade"]].map(spreadsheet_safe)
        assert rows == wanted.astype(str).to_numpy().tolist()


def test_lyrics_are_shown_and_searched_only_when_asked(page, folder):
    assert find(page, "lamplighter") == []
    visit(page, (folder / "lyrics.html").as_uri())
    open_song(page, "lamplighter")
    expect(page.locator("#card .lyrics")).to_have_text(SONGS["lyrics"][4])
