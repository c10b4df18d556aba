import pytest

from sfl_lyrics.corpus.demo import THEMES, demo_corpus
from sfl_lyrics.errors import InputError
from sfl_lyrics.features.rhyme.schemes import rhyme_scheme


@pytest.fixture(scope="module")
def songs():
    return demo_corpus()


def test_the_seed_decides_the_songs(songs):
    assert demo_corpus(30).equals(songs.head(30))
    assert not set(demo_corpus(30, seed=1)["lyrics"]) & set(songs["lyrics"])


def test_themes_come_in_their_planted_shares(songs):
    shares = songs["theme"].value_counts(normalize=True)
    for name, theme in THEMES.items():
        assert shares[name] == pytest.approx(theme.share, abs=0.03)


def test_songs_are_short_and_popularity_is_in_range(songs):
    assert songs["lyrics"].str.split().str.len().between(28, 55).all()
    assert songs["popularity"].between(0, 100).all()


def test_no_two_songs_share_more_than_two_lines(songs):
    lines = songs["lyrics"].str.split("\n").explode().loc[lambda line: line != ""]
    lines = lines.reset_index().drop_duplicates()
    pairs = lines.merge(lines, on="lyrics").query("index_x < index_y")
    assert pairs.groupby(["index_x", "index_y"]).size().max() <= 2


def test_planted_rhymes_are_heard(songs):
    for lyrics, scheme in songs[["lyrics", "rhyme_scheme"]].head(300).itertuples(index=False):
        heard = rhyme_scheme(lyrics.split("\n\n")[0], "en")
        assert all(heard[i] == heard[scheme.index(letter)] for i, letter in enumerate(scheme))


def test_sizes_at_the_edge(songs):
    assert list(demo_corpus(0)) == list(songs)
    with pytest.raises(InputError, match="negative"):
        demo_corpus(-1)


@pytest.mark.slow
def test_the_papers_clustering_finds_the_planted_themes(songs):
    from sklearn.metrics import adjusted_rand_score

    from sfl_lyrics.experiments.study import Study
    from sfl_lyrics.settings import load_settings

    clusters = Study(["demo"], load_settings()).clustering.labels
    assert adjusted_rand_score(songs["theme"], clusters) > 0.9
    assert ((clusters == 0) == (songs["theme"] == "love")).mean() > 0.95
