import re
import subprocess
import sys

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.base import clone
from sklearn.compose import make_column_transformer

from sfl_lyrics.corpus.demo import demo_corpus
from sfl_lyrics.errors import InputError
from sfl_lyrics.features.extended import moving_ratio
from sfl_lyrics.features.structure import structural_features
from sfl_lyrics.features.transformer import StructuralFeatures
from sfl_lyrics.features.words import words

VERSE = (
    "I keep the light\nYou sweep and sleep all night\nWe don't go, go home (why?)\nI keep the light"
)
LONG = "\n".join(demo_corpus(1)["lyrics"])


def measured(text, language="en"):
    return structural_features([text], language, extended=True).iloc[0]


@given(st.text("abZ09' -_.\n"))
def test_words_agree_with_a_regular_expression(text):
    assert words(text) == re.findall(r"[a-z0-9]+(?:'[a-z0-9]+)*", text.lower())


def test_the_form_of_a_letter_does_not_matter():
    assert words("Cafe\u0301 don’t wa\u00adter") == ["café", "don't", "water"]


def test_a_verse_worked_on_paper():
    expected = {
        "rhyme_density": 3 / 4,
        "lexical_diversity": 15 / 20,
        "pronoun_ratio": 4 / 20,
        "log_words": np.log(20),
        "moving_diversity": 15 / 20,
        "single_use_words": 10 / 15,
        "word_length": 68 / 20,
        "long_words": 0,
        "unlisted_words": 0,
        "contractions": 1 / 20,
        "questions": 1 / 20,
        "exclamations": 0,
        "asides": 1 / 20,
        "top_word": 2 / 20,
        "doubled_words": 1 / 20,
        "repeated_phrases": 2 / 18,
        "pronouns_first_singular": 2 / 20,
        "pronouns_first_plural": 1 / 20,
        "pronouns_second": 1 / 20,
        "pronouns_third": 0,
        "internal_rhyme": 1 / 20,
        "couplet_rhyme": 1 / 4,
        "alternate_rhyme": 1 / 4,
        "perfect_rhyme": 3 / 4,
        "identical_rhyme": 2 / 4,
        "line_length": 5,
        "line_length_spread": 1 / 5,
        "repeated_lines": 1 / 4,
        "repeated_openings": 0,
    }
    assert measured(VERSE)[list(expected)].to_dict() == pytest.approx(expected)


@given(st.lists(st.sampled_from("abcde"), min_size=1), st.integers(1, 8))
def test_moving_diversity_is_the_mean_over_windows(tokens, window):
    size = min(window, len(tokens))
    ratios = [len(set(tokens[i : i + size])) / size for i in range(len(tokens) - size + 1)]
    assert moving_ratio(tokens, window) == pytest.approx(np.mean(ratios))


def test_repetition_is_no_multisyllable_rhyme():
    chant, rap = measured("black coffee spills " * 9), measured("black coffee on that glossy")
    assert chant["multisyllable_rhyme"] == 0 < rap["multisyllable_rhyme"]
    assert chant["compressibility"] > 0.5 > rap["compressibility"]


@pytest.mark.parametrize(
    ("language", "text"),
    [
        ("pt", "eu nós você ela"),
        ("es", "yo nosotros contigo ella"),
        ("fr", "j'attends nous toi elle"),
        ("de", "ich wir du er"),
        ("it", "io noi tu lei"),
    ],
)
def test_pronouns_by_person_follow_the_language_and_the_papers_ratio_does_not(language, text):
    row = measured(text, language)
    assert row.filter(like="pronouns_").tolist() == [0.25] * 4
    assert row["pronoun_ratio"] == 0


def test_a_pronoun_with_an_apostrophe_of_its_own_counts():
    assert measured("y'all know you're late", "en")["pronouns_second"] == 0.5


def test_pronouns_by_person_are_missing_without_a_list():
    assert measured("minä soudan kotiin", "fi").filter(like="pronouns_").isna().all()


@pytest.mark.parametrize("pieces", [1, 2])
def test_lost_line_breaks_give_no_density_and_leave_the_word_features(pieces):
    flat = "\n".join([LONG.replace("\n", " ")] * pieces)
    kept, lost = measured("\n".join([LONG] * pieces)), measured(flat)
    assert lost[["rhyme_density", "internal_rhyme", "line_length"]].isna().all()
    assert kept.notna().all()
    assert lost.dropna().equals(kept[lost.notna()])


def test_line_ends_and_letter_case_do_not_matter():
    assert measured(VERSE.upper().replace("\n", "  \r\n\r\n")).equals(measured(VERSE))


def test_rows_stay_aligned_whatever_they_hold():
    texts = pd.Series([None, VERSE, np.nan, " \n", 123, pd.NA], index=[7, 7, 3, 9, 0, 1])
    table = structural_features(texts)
    assert table.index.equals(texts.index)
    assert list(table) == ["rhyme_density", "lexical_diversity", "pronoun_ratio"]
    assert table["lexical_diversity"].notna().tolist() == [False, True, False, False, True, False]
    assert table.iloc[1].tolist() == structural_features(VERSE).iloc[0].tolist()
    assert structural_features([]).shape == (0, 3)


def test_languages_must_match_the_texts():
    with pytest.raises(InputError, match="2 texts but 1"):
        structural_features(["a", "b"], ["en"])


@given(st.text() | st.text("aeinrsdz' \n()?é春"), st.sampled_from(["en", "fr", "pt", "ko"]))
def test_any_text_gives_finite_features_or_none(text, language):
    row = measured(text, language)
    assert row.notna().any() == bool(words(text))
    assert np.isfinite(row.dropna()).all() and (row.dropna() >= 0).all()
    assert (row.iloc[:3].dropna() <= 1).all()


@pytest.mark.parametrize("unit", ["a", "la ", "()", "'a", "春", "day\n"])
def test_the_longest_song_is_measured(unit):
    assert measured("go " + unit * (100_000 // len(unit)))["log_words"] >= 0


def test_the_transformer_works_in_a_column_transformer():
    songs = demo_corpus(5).set_axis([4, 9, 2, 2, 0])
    expected = structural_features(songs["lyrics"], extended=True)
    step = clone(StructuralFeatures(extended=True))
    for columns in ("lyrics", ["lyrics"]):
        both = make_column_transformer((step, columns), verbose_feature_names_out=False)
        assert both.set_output(transform="pandas").fit_transform(songs).equals(expected)
    assert np.array_equal(step.transform(songs[["lyrics"]].to_numpy()), expected)
    with pytest.raises(InputError, match="lyrics"):
        step.transform(songs[["title", "artist"]])


def test_the_plain_function_imports_nothing_heavy():
    code = "import sys, sfl_lyrics.commands.features; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert not {"sklearn", "torch", "distributed"} & set(loaded)


def test_compressibility_is_worked_out_without_zlib(monkeypatch):
    monkeypatch.delattr("zlib.compress")
    assert measured("row row the boat " * 4)["compressibility"] == 1 - (10 + 2 * 4) / 67
