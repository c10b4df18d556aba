import numpy as np
import pytest
from scipy.special import expit
from sklearn.ensemble import RandomForestClassifier
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.utils.estimator_checks import parametrize_with_checks

from sfl_lyrics import SFLClassifier, SynergisticFusion
from sfl_lyrics.evaluation.splits import Split
from sfl_lyrics.evaluation.trial import Trial
from sfl_lyrics.models import estimator
from sfl_lyrics.models.forests import forest_columns, forest_results
from sfl_lyrics.models.sfl import build_network, keras
from sfl_lyrics.models.training import predict_network, train_network

rng = np.random.default_rng(0)
DEEP, SIDE = np.hsplit(rng.normal(size=(300, 10)).astype("f"), [6])
Y = (DEEP[:, 0] + rng.normal(size=300) > 0).astype(int)
SPLIT = Split(*np.split(np.arange(300), [200, 240]))


@pytest.mark.parametrize(("width", "weights"), [(384, 2305), (768, 4609)])
def test_the_number_of_weights(width, weights):
    assert build_network(SynergisticFusion(), width, 4).count_params() == weights


def test_the_model_is_the_papers_formula_and_survives_saving(tmp_path):
    model = train_network([DEEP, SIDE], Y, SPLIT.fit, SPLIT.validation, max_epochs=2)
    gate, gate_bias, weights, bias = model.get_weights()
    expected = expit((DEEP * expit(SIDE @ gate + gate_bias)) @ weights + bias)[:, 0]
    model.save(tmp_path / "model.keras")
    loaded = keras.saving.load_model(tmp_path / "model.keras")
    found = predict_network(loaded, [DEEP, SIDE], np.arange(300))
    np.testing.assert_allclose(found, expected, atol=1e-6)


def test_training_stops_early_with_its_best_weights():
    model = train_network([DEEP, SIDE], Y, SPLIT.fit, SPLIT.validation, learning_rate=0.1)
    losses, p = (
        model.history.history["val_loss"],
        predict_network(model, [DEEP, SIDE], SPLIT.validation),
    )
    assert len(losses) < 100
    assert losses[-6] == pytest.approx(min(losses), abs=1e-4)
    assert -np.log(np.abs(1 - Y[SPLIT.validation] - p)).mean() == pytest.approx(losses[-6], 1e-4)


def test_the_seed_decides_the_weights():
    first, again, other = (
        train_network([DEEP, SIDE], Y, SPLIT.fit, SPLIT.validation, max_epochs=1, seed=seed)
        for seed in (1, 1, 2)
    )
    np.testing.assert_array_equal(first.get_weights()[0], again.get_weights()[0])
    assert not np.allclose(first.get_weights()[0], other.get_weights()[0])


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
