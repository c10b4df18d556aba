"""The parts of figures and reports that need no study."""

import numpy as np
import pandas as pd
import pytest
from PIL import Image, ImageCms, ImageColor
from scipy.spatial.distance import pdist

from sfl_lyrics.plotting.curves import draw_reliability
from sfl_lyrics.plotting.style import GREY, colours, house_style, new_figure, render
from sfl_lyrics.plotting.text import cjk_fonts, legible, shortened, transliterated
from sfl_lyrics.reporting.report import settings_rows
from sfl_lyrics.settings import load_settings


def cielab(shades):
    """Convert with LittleCMS, to a space where equal distances look about equal."""
    image = Image.fromarray(np.array([list(map(ImageColor.getrgb, shades))], np.uint8))
    profiles = ImageCms.createProfile("sRGB"), ImageCms.createProfile("LAB")
    lab = ImageCms.profileToProfile(image, *profiles, outputMode="LAB")
    return np.array([lab.getpixel((x, 0)) for x in range(len(shades))]) * [100 / 255, 1, 1]


def test_thirty_colours_differ_from_each_other_and_from_grey_and_white():
    assert pdist(cielab([*colours(30), GREY, "#FFFFFF"])).min() > 20


@pytest.mark.parametrize("n", [0, 3, 8, 200])
def test_no_colour_is_used_twice(n):
    assert len(set(colours(n))) == n


def test_a_changed_setting_names_a_default_of_zero():
    _, row = settings_rows(load_settings(seed=3), ["run"])
    assert row == ["run.seed", "3", "this run", "the default is 0."]


def test_a_label_is_one_short_printable_line():
    assert shortened("a\n b\x1b\u202e", 9) == "a b??"
    assert shortened("x" * 10, 9) == "xxxxxx..."


def drawn(label):
    with house_style():
        figure, ax = new_figure(2, 1)
        ax.set_yticks([0.5], [legible(label)])
        return render(figure, 50)


@pytest.mark.filterwarnings("error:Glyph")
@pytest.mark.parametrize("fonts", ["installed", "none"])
@pytest.mark.parametrize("labels", [("演歌", "艶歌"), ("ซอ", "สอ")])
def test_labels_that_sound_alike_are_drawn_differently(labels, fonts, monkeypatch):
    if fonts == "none":
        monkeypatch.setattr("sfl_lyrics.plotting.text.cjk_fonts", dict)
    first, second = map(drawn, labels)
    assert first["png"] != second["png"] and first["pdf"] != second["pdf"]
    assert transliterated(labels[0]) != transliterated(labels[1])


@pytest.mark.skipif(not cjk_fonts(), reason="no font for Japanese is installed")
def test_an_installed_font_is_used_and_goes_into_the_pdf_as_outlines():
    assert legible("演歌 ≥ é") == "演歌 >= é"
    assert b"/Type3" in drawn("演歌")["pdf"] and b"/Type3" not in drawn("enka")["pdf"]


def test_no_line_joins_the_bins_of_a_reliability_diagram():
    curve = pd.DataFrame(dict.fromkeys(["predicted", "observed", "low", "high"], (0.05, 0.95)))
    _, ax = new_figure(2, 2)
    draw_reliability({"model": curve}, ax)
    assert [line.get_linestyle() for line in ax.lines] == [":", "None"]
