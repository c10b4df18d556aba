import pandas as pd
import pytest

from sfl_lyrics.clustering.keywords import can_name, distinctive_words
from sfl_lyrics.errors import InputError


def songs(line, count=10):
    return [f"{line} {number}" for number in range(count)]


def test_ranking_worked_on_paper():
    # anchor: all of group 0 and none of 1. tide: half and none. night: all of both.
    texts = songs("anchor tide night", 5) + songs("anchor night", 5) + songs("diesel night")
    found = distinctive_words(texts, [0] * 10 + [1] * 10)
    assert found[0][:2] == ["anchor", "tide"]
    assert found[1][0] == "diesel"


def test_a_repeated_chorus_and_copies_count_once():
    texts = [*songs("harbor"), *["zephyr " * 500] * 50, *songs("diesel")]
    assert distinctive_words(texts, [0] * 60 + [1] * 10, n_words=1)[0] == ["harbor"]


@pytest.mark.parametrize(
    ("line", "wanted"),
    [
        ("oh la la la yeah ooooh you're gonna be the one with my lantern", {"lantern"}),
        ("eu não sei se você vai estar com a minha saudade", {"saudade"}),
        ("ich bin nicht mit dir und du bist nicht der Regen", {"regen"}),
        ("и я не с тобой, но это моя река", {"река"}),
        ("내가 너를 다시 바다", {"바다"}),
        ("わたしの世界とメロディ", {"世界", "メロディ"}),
    ],
)
def test_only_content_words_in_any_language(line, wanted):
    found = distinctive_words(songs(line) + songs("diesel"), [0] * 10 + [1] * 10)
    assert set(found[0]) == wanted


def test_vocables_and_swearing_name_nothing_but_their_look_alikes_do():
    unfit = ["whoa", "nanana", "hmm", "ay", "doo", "yeahhh", "shitty", "nothin"]
    assert not any(map(can_name, unfit))
    assert all(map(can_name, ["mama", "eye", "home", "war", "pain", "hymn", "class"]))


def test_one_form_of_a_word_is_kept():
    found = distinctive_words(songs("dream dreams dreaming") + songs("diesel"), [0] * 10 + [1] * 10)
    assert found[0] == ["dream"]


def test_odd_input():
    assert distinctive_words([], []) == {}
    texts = pd.Series(["anchor", None, "diesel"], index=[7, 7, 2])
    assert distinctive_words(texts, [5, 0, -1]) == {-1: ["diesel"], 0: [], 5: ["anchor"]}
    assert distinctive_words(songs("anchor"), [0] * 10) == {0: ["anchor"]}
    with pytest.raises(InputError, match="1 texts but 2 labels"):
        distinctive_words(["anchor"], [0, 1])
