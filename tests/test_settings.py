import inspect

import pytest

from sfl_lyrics import InputError, SFLClassifier, embed, expected_calibration_error
from sfl_lyrics.clustering.reduce import reduce
from sfl_lyrics.embedding.encoder import Encoder
from sfl_lyrics.evaluation.intervals import relative_gain, verdict
from sfl_lyrics.evaluation.metrics import clipped, score
from sfl_lyrics.evaluation.splits import split_songs
from sfl_lyrics.models.forests import fit_forest
from sfl_lyrics.models.training import train_network
from sfl_lyrics.models.tuning import Budget
from sfl_lyrics.settings import load_settings, setting_notes

SECTIONS = load_settings().model_dump()
VALUES = {key: value for section in SECTIONS.values() for key, value in section.items()}
VALUES |= {"encoder": VALUES["name"], "n_bins": VALUES["ece_bins"]}
WITH_DEFAULTS = [
    *(Encoder, embed, reduce, split_songs, train_network, SFLClassifier, Budget),
    *(fit_forest, score, clipped, expected_calibration_error, relative_gain, verdict),
]


@pytest.mark.parametrize("function", WITH_DEFAULTS)
def test_defaults_equal_the_settings(function):
    parameters = inspect.signature(function).parameters.values()
    defaults = {p.name: p.default for p in parameters if p.name in VALUES and p.default != p.empty}
    assert defaults
    assert defaults == {name: VALUES[name] for name in defaults}


def test_every_setting_has_its_origin_and_reason():
    names = {f"{s}.{key}" for s, section in SECTIONS.items() for key in section if s != "input"}
    assert names - set(setting_notes()) == {"plot.corpus_name"}


def test_layers_apply_in_order(tmp_path):
    file = tmp_path / "mine.ini"
    file.write_bytes(b"\xef\xbb\xbf[Run]\r\nSeed = 4\r\n[forest]\r\ntrees = 7  # few\r\n")
    assert (load_settings(file).run.seed, load_settings(file).forest.trees) == (4, 7)
    assert load_settings(file, ["run.seed=5"]).run.seed == 5
    assert load_settings(file, ["run.seed=5"], seed=0).run.seed == 0


@pytest.mark.parametrize(
    ("override", "named"),
    [
        ("umap.n_neighbours=9", "umap.n_neighbours"),
        ("forrest.trees=9", "forrest.trees"),
        ("forest.trees=many", "forest.trees"),
        ("split.test_share=0,2", "split.test_share"),
        ("target.rule=leaf", "target.rule"),
        ("forest.trees", "section.key=value"),
    ],
)
def test_a_mistake_is_named(override, named):
    with pytest.raises(InputError, match=named):
        load_settings(overrides=[override])
