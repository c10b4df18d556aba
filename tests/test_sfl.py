import os
import random
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
import torch
from scipy.special import expit
from sklearn.ensemble import RandomForestClassifier
from sklearn.exceptions import NotFittedError
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.utils.estimator_checks import parametrize_with_checks

from sfl_lyrics import InputError, SFLClassifier, SynergisticFusion
from sfl_lyrics.evaluation.splits import Split
from sfl_lyrics.evaluation.trial import Trial
from sfl_lyrics.models import backend, estimator, sfl, training
from sfl_lyrics.models.backend import keras
from sfl_lyrics.models.forests import forest_columns, forest_results
from sfl_lyrics.models.networks import NETWORKS, find_network
from sfl_lyrics.models.sfl import build_network
from sfl_lyrics.models.training import Schedule, predict_network, train_network

rng = np.random.default_rng(0)
DEEP, SIDE = np.hsplit(rng.normal(size=(300, 10)).astype("f"), [6])
Y = (DEEP[:, 0] + rng.normal(size=300) > 0).astype(int)
SPLIT = Split(*np.split(np.arange(300), [200, 240]))


def train(seed=0, **schedule):
    rows = SPLIT.fit, SPLIT.validation
    return train_network([DEEP, SIDE], Y, *rows, Schedule(**schedule), seed=seed)


@pytest.mark.parametrize(("width", "weights"), [(384, 2305), (768, 4609)])
def test_the_number_of_weights(width, weights):
    assert build_network(SynergisticFusion(), width, 4).count_params() == weights


def test_the_model_is_the_papers_formula_and_survives_saving(tmp_path):
    model = train(max_epochs=2)
    gate, gate_bias, weights, bias = model.get_weights()
    expected = expit((DEEP * expit(SIDE @ gate + gate_bias)) @ weights + bias)[:, 0]
    model.save(tmp_path / "model.keras")
    loaded = keras.saving.load_model(tmp_path / "model.keras")
    found = predict_network(loaded, [DEEP, SIDE], np.arange(300))
    np.testing.assert_allclose(found, expected, atol=1e-6)


@pytest.mark.parametrize("at_once", [8192, 15])
def test_training_stops_early_with_its_best_weights_on_all_validation_rows(monkeypatch, at_once):
    monkeypatch.setattr(training, "_SONGS_AT_ONCE", at_once)
    model = train(learning_rate=0.1)
    losses, p = (
        model.history.history["val_loss"],
        predict_network(model, [DEEP, SIDE], SPLIT.validation),
    )
    assert len(losses) < 100
    assert losses[-6] == pytest.approx(min(losses), abs=1e-4)
    assert -np.log(np.abs(1 - Y[SPLIT.validation] - p)).mean() == pytest.approx(losses[-6], 1e-4)


def dropout(inputs):
    return keras.layers.Dropout(0.5)(inputs[0])


def penalised(inputs):
    return keras.layers.Dense(3, kernel_regularizer="l2")(inputs[0])


def arithmetic(inputs):
    return inputs[0] * (1 + keras.layers.Dense(6)(inputs[1]))


@pytest.mark.parametrize("n_classes", [2, 3])
@pytest.mark.parametrize(
    "body", [*(body for _, body in NETWORKS.values()), dropout, penalised, arithmetic]
)
def test_the_fast_step_trains_as_keras_own_does(monkeypatch, body, n_classes):
    def fitted():
        y, rows = Y + (n_classes - 2) * (DEEP[:, 1] > 0), (SPLIT.fit[:48], SPLIT.validation)
        schedule = Schedule(max_epochs=2)
        model = train_network([DEEP, SIDE], y, *rows, schedule, body=body, weight_decay=0.5)
        return predict_network(model, [DEEP, SIDE], SPLIT.test), model.history.history["loss"]

    fast, fast_losses = fitted()
    assert backend._has_shortcut(build_network(body, DEEP.shape[1], SIDE.shape[1], n_classes))
    monkeypatch.setattr(backend, "_logits", lambda model, blocks: model._gone_in_a_later_keras)
    stock, stock_losses = fitted()
    assert fast.shape == ((60,) if n_classes == 2 else (60, 3))
    np.testing.assert_allclose(fast, stock, atol=1e-5)
    np.testing.assert_allclose(fast_losses, stock_losses, atol=1e-5)


def test_an_unknown_network_gets_the_nearest_name():
    with pytest.raises(InputError, match="'film'"):
        find_network("flim")


def test_the_estimator_follows_an_edited_gate_and_refuses_weights_of_another(monkeypatch):
    def edited(deep, side, kernel, bias, ops):
        return deep * ops.tanh(side @ kernel + bias)

    X, y = np.hstack([DEEP, SIDE]), DEEP[:, 0] * SIDE[:, 0] > 0  # the paper's gate keeps signs
    options = {"learning_rate": 0.1, "max_epochs": 8}
    saved = SFLClassifier(max_epochs=1).fit(X, y).to_arrays()
    released = {name: array for name, array in saved.items() if name != "gate_check"}
    assert SFLClassifier.from_arrays(released).n_side == 4
    for module in (sfl, estimator):
        monkeypatch.setattr(module, "fuse", edited)
    model = SFLClassifier(**options).fit(X, y)
    assert SFLClassifier.from_arrays(model.to_arrays()).score(X, y) > 0.9
    for arrays in (saved, released):
        with pytest.raises(InputError, match="another formula"):
            SFLClassifier.from_arrays(arrays)


def test_the_seed_decides_the_weights():
    first, again, other = (train(seed, max_epochs=1) for seed in (1, np.int64(1), 2))
    np.testing.assert_array_equal(first.get_weights()[0], again.get_weights()[0])
    assert not np.allclose(first.get_weights()[0], other.get_weights()[0])


def test_threads_get_their_own_seeds_and_leave_the_process_as_it_was():
    def state():
        return random.getstate(), torch.get_rng_state().tolist(), torch.get_num_threads()

    def gate(seed):
        return train(seed, max_epochs=1).get_weights()[0]

    before = state()
    with ThreadPoolExecutor(3) as pool:
        together = list(pool.map(gate, range(3)))
    np.testing.assert_array_equal(together, [gate(seed) for seed in range(3)])
    assert state() == before


@pytest.mark.slow
def test_a_new_process_loads_a_saved_network(tmp_path):
    build_network(SynergisticFusion(), 384, 4).save(tmp_path / "model.keras")
    code = """import sys
from sfl_lyrics import SynergisticFusion
import keras
print(keras.saving.load_model(sys.argv[1]).count_params())"""
    env = {name: value for name, value in os.environ.items() if name != "KERAS_BACKEND"}
    command = [sys.executable, "-c", code, tmp_path / "model.keras"]
    assert int(subprocess.check_output(command, env=env | {"KERAS_HOME": str(tmp_path)})) == 2305


@pytest.mark.parametrize(
    "options", [{"max_epochs": 0}, {"batch_size": 0}, {"validation_share": 10}, {"n_side": 6}]
)
def test_a_refused_option_is_named_and_leaves_the_estimator_unfitted(options):
    model = SFLClassifier(**options)
    with pytest.raises(InputError, match=next(iter(options))):
        model.fit(DEEP, Y)
    with pytest.raises(NotFittedError):
        model.predict(DEEP)


def test_groups_must_match_the_rows():
    with pytest.raises(ValueError, match="inconsistent numbers"):
        SFLClassifier().fit(DEEP, Y, groups=np.arange(10))


@pytest.mark.parametrize("n_classes", [2, 3])
def test_the_estimator_predicts_what_keras_does(monkeypatch, n_classes):
    trained = []

    def spy(blocks, *args, **kwargs):
        trained.append((train_network(blocks, *args, **kwargs), blocks))
        return trained[0][0]

    monkeypatch.setattr(estimator, "train_network", spy)
    X = np.hstack([DEEP, SIDE])
    model = SFLClassifier(max_epochs=2).fit(X, np.arange(300) % n_classes)
    network, blocks = trained[0]
    found = SFLClassifier.from_arrays(model.to_arrays()).predict_proba(X)
    np.testing.assert_allclose(found[:, -1], network.predict_on_batch(blocks)[:, -1], atol=1e-5)


@parametrize_with_checks([SFLClassifier(max_epochs=4, learning_rate=0.05)])
def test_scikit_learn_checks(estimator, check):
    check(estimator)


def test_in_a_pipeline_and_a_grid_search():
    pipeline = make_pipeline(StandardScaler(), SFLClassifier(max_epochs=5))
    search = GridSearchCV(pipeline, {"sflclassifier__learning_rate": [1e-6, 0.05]}, cv=2)
    search.fit(np.hstack([DEEP, SIDE]), DEEP[:, 0] > 0)
    assert search.best_params_ == {"sflclassifier__learning_rate": 0.05}
    assert search.best_score_ > 0.9


def test_the_forest_is_scikit_learns_default():
    X = np.hstack([DEEP, SIDE])
    stock = RandomForestClassifier(random_state=3).fit(X[:240], Y[:240])
    ours = forest_results(Trial(DEEP, SIDE, Y, SPLIT, 3), "rf_concatenated", steps=0)
    np.testing.assert_array_equal(ours["probability"], stock.predict_proba(X[240:])[:, 1])


def test_rounding_moves_the_forests_embedding_as_little_as_bfloat16():
    seen = forest_columns(Trial(DEEP, SIDE, Y, SPLIT, 0), np.arange(300), "rf_concatenated", 32)
    assert np.abs(seen[:, :6] / 32 - DEEP).max() <= 1 / 64
    np.testing.assert_array_equal(seen[:, 6:], SIDE)


@pytest.mark.parametrize(
    ("config", "chosen"),
    [('{"backend": "tensorflow"}', "torch"), ('{"backend": "jax"}', "jax"), ("{", "torch")],
)
def test_the_default_that_keras_writes_is_no_choice_of_backend(
    tmp_path, monkeypatch, config, chosen
):
    (tmp_path / "keras.json").write_text(config)
    monkeypatch.setenv("KERAS_HOME", str(tmp_path))
    monkeypatch.delenv("KERAS_BACKEND")
    monkeypatch.delitem(sys.modules, "keras")
    monkeypatch.setattr("sfl_lyrics.storage.fingerprint.find_spec", lambda name: True)
    assert backend.keras_backend() == chosen
