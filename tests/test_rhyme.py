import pytest
from hypothesis import given
from hypothesis import strategies as st

from sfl_lyrics.errors import InputError
from sfl_lyrics.features.rhyme.schemes import rhyme_scheme, rhyming

LANGUAGES = ["en", "pt", "es", "fr", "de", "it", "ko", "und", "fi"]


def rhyme(pair, language):
    return rhyme_scheme(pair.replace(" ", "\n"), language) == [0, 0]


@pytest.mark.parametrize(
    "pair",
    [
        "through blue", "weigh day", "memory free", "fire higher", "wind kind", "wind thinned",
        "time mine", "home alone", "mind line", "kiss is",
        "lovin' oven", "runnin’ stunning", "goin flowing",
        "looove dove", "gooood wood", "nooo go", "killa filler", "boyz noise", "luv above",
        "pow'r flower", "turn'd burned", "colour duller", "café day",
        "bling sing", "twerk work", "glimflight tonight", "zorbs absorbs", "NIGHT! (light)",
    ],
)  # fmt: skip
def test_english_rhymes(pair):
    assert rhyme(pair, "en")


@pytest.mark.parametrize(
    "pair",
    ["through rough", "me day", "do go", "walking running", "happy city", "cat dog", "7 12"],
)
def test_english_non_rhymes(pair):
    assert not rhyme(pair, "en")


@pytest.mark.parametrize(
    ("language", "rhymes", "others"),
    [
        (
            "pt",
            ["coração paixão", "amor dor", "você porquê", "luz jesus"],
            ["vida nada", "mar dor"],
        ),
        ("es", ["corazón canción", "cielo suelo", "día mía"], ["cielo mano", "amor mar"]),
        ("fr", ["amour toujours", "chanter été", "beau mot"], ["rose lune"]),
        ("de", ["herz schmerz", "leben geben", "nacht gemacht"], ["leben singen"]),
        ("it", ["amore dolore", "città verità"], ["amore sole"]),
        ("ru", ["ночь дочь"], ["ночь дом"]),
        ("ko", ["사랑 세상", "night light", "through blue"], ["사랑 하늘"]),
    ],
)
def test_other_languages(language, rhymes, others):
    assert [pair for pair in rhymes if not rhyme(pair, language)] == []
    assert [pair for pair in others if rhyme(pair, language)] == []


def test_a_loose_rhyme_needs_rhymed_verse_around_it():
    assert rhyme_scheme("life\nrain\nnight\ntrain", "en") == [0, 1, 0, 1]
    assert rhyme_scheme("life\nrain\nnight\nwindow", "en") == [0, 1, 2, 3]


def test_a_backing_voice_is_not_the_rhyme():
    text = "Pull the boat ashore (hey)\nLeave it by the gate (hey)\nKnock upon the door (oh yeah)"
    assert rhyme_scheme(text, "en") == [0, 1, 0]


def test_blank_lines_are_skipped_and_wordless_ones_rhyme_with_nothing():
    assert rhyme_scheme("day\r\n\r\n...\r\n  \r\n...\r\nway", "en") == [0, 1, 2, 0]
    assert rhyme_scheme("") == []


def test_density_counts_partners_within_four_lines():
    assert rhyming([0, 1, 2, 3, 0]) == [True, False, False, False, True]
    assert not any(rhyming([0, 1, 2, 3, 4, 0]))


def test_a_language_is_a_code():
    assert rhyme("through blue", "EN-gb")
    with pytest.raises(InputError, match="English"):
        rhyme_scheme("day", "English")


@given(st.text() | st.text("aeinrsdz' \n()é"), st.sampled_from(LANGUAGES))
def test_any_text_gets_a_number_for_each_line_in_order(text, language):
    scheme = rhyme_scheme(text, language)
    assert len(scheme) == sum(bool(line.strip()) for line in text.splitlines())
    assert list(dict.fromkeys(scheme)) == list(range(len(set(scheme))))
