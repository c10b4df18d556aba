"""The parts of figures and reports that need no study."""

import numpy as np
import pytest
from PIL import Image, ImageCms, ImageColor
from scipy.spatial.distance import pdist

from sfl_lyrics.catalogue.classifier.scorecard import scorecard_text
from sfl_lyrics.catalogue.classifier.scores import score_models, score_sets
from sfl_lyrics.plotting.style import GREY, colours
from sfl_lyrics.plotting.text import shortened
from sfl_lyrics.reporting.report import settings_rows
from sfl_lyrics.settings import load_settings


def cielab(shades):
    """Convert with LittleCMS, which shares nothing with the Oklab that chose the colours."""
    image = Image.fromarray(np.array([list(map(ImageColor.getrgb, shades))], np.uint8))
    profiles = ImageCms.createProfile("sRGB"), ImageCms.createProfile("LAB")
    lab = ImageCms.profileToProfile(image, *profiles, outputMode="LAB")
    return np.array([lab.getpixel((x, 0)) for x in range(len(shades))]) * [100 / 255, 1, 1]


def test_twenty_colours_differ_from_each_other_and_from_grey_and_white():
    assert pdist(cielab([*colours(20), GREY, "#FFFFFF"])).min() > 20


@pytest.mark.parametrize("n", [0, 3, 8, 200])
def test_no_colour_is_used_twice(n):
    assert len(set(colours(n))) == n


def test_a_changed_setting_names_a_default_of_zero():
    _, row = settings_rows(load_settings(seed=3), ["run"])
    assert row == ["run.seed", "3", "this run", "the default is 0."]


def test_a_perfect_score_claims_no_interval():
    truth, groups = np.eye(2, dtype=bool)[[0, 1, 1] * 10], np.arange(30)
    guess = np.tile([0.4, 0.6], (30, 1))
    models = {"this model": np.where(truth, 0.9, 0.1), "linear": guess, "majority": guess}
    card = score_models(models, truth, groups, ["a", "b"]) | {
        "sets": score_sets(truth, truth, groups) | {"coverage": 0.9},
        "training_songs": 100,
        "grouping": "artist",
    }
    text = scorecard_text(card)
    assert "1.000" in text and "1.000 (" not in text and "100.0% (" not in text
    assert "0.667 (0." in text


def test_a_label_is_one_short_printable_line():
    assert shortened("a\n b\x1b\u202e", 9) == "a b??"
    assert shortened("x" * 10, 9) == "xxxxxx..."
