"""The paper's steps as a plain script on the libraries' defaults.

    python -m benchmarks.stock OUT DATA EMBEDDINGS.npy

No library reads or cleans lyrics, so both sides use ours. The encoder is timed on a sample, as in
`benchmarks.peers`, and the later steps get EMBEDDINGS. It prints each stage's seconds as JSON.
"""

import json
import os
import sys
import time
from pathlib import Path

os.environ.setdefault("KERAS_BACKEND", "torch")

import hdbscan
import keras
import numpy as np
import pandas as pd
import seaborn as sns
import umap
from matplotlib.figure import Figure
from sklearn import metrics
from sklearn.calibration import CalibrationDisplay
from sklearn.ensemble import RandomForestClassifier
from sklearn.model_selection import train_test_split
from sklearn.preprocessing import StandardScaler

from benchmarks.peers import encode_sample
from sfl_lyrics.clustering.hierarchy import by_size
from sfl_lyrics.evaluation.metrics import score
from sfl_lyrics.experiments.songs import add_features, read_songs
from sfl_lyrics.features.scaling import SideScaler
from sfl_lyrics.settings import load_settings

FEATURES = list(load_settings().study.features)


def project(embeddings: np.ndarray, n_components: int, min_dist: float) -> np.ndarray:
    options = {"metric": "cosine", "random_state": 0, "compatibility_layout": True}
    return umap.UMAP(15, n_components, min_dist=min_dist, **options).fit_transform(embeddings)


def find_clusters(layout: np.ndarray) -> np.ndarray:
    size = max(15, round(0.005 * len(layout)))
    return by_size(hdbscan.HDBSCAN(size, 15).fit(layout).labels_)


def train_sfl(deep: np.ndarray, side: np.ndarray, y: np.ndarray) -> keras.Model:
    inputs = [keras.Input(deep.shape[1:]), keras.Input(side.shape[1:])]
    gate = keras.layers.Dense(deep.shape[1], "sigmoid")(inputs[1])
    model = keras.Model(inputs, keras.layers.Dense(1, "sigmoid")(inputs[0] * gate))
    model.compile("adam", "binary_crossentropy")
    stop = keras.callbacks.EarlyStopping(patience=5, restore_best_weights=True)
    model.fit([deep, side], y, epochs=100, validation_split=0.1, callbacks=[stop], verbose=0)
    return model


def draw(
    out: Path,
    plane: np.ndarray,
    clusters: np.ndarray,
    y: np.ndarray,
    p: np.ndarray,
    mdi: np.ndarray,
) -> None:
    drawings = [
        lambda ax: ax.scatter(*plane.T, c=clusters, s=1, rasterized=True),
        lambda ax: ax.scatter(*plane.T, c=clusters != 0, s=1, rasterized=True),
        lambda ax: ax.barh(FEATURES, mdi),
        lambda ax: sns.heatmap(metrics.confusion_matrix(y, p > 0.5), annot=True, ax=ax),
        lambda ax: metrics.RocCurveDisplay.from_predictions(y, p, ax=ax),
        lambda ax: metrics.PrecisionRecallDisplay.from_predictions(y, p, ax=ax),
        lambda ax: CalibrationDisplay.from_predictions(y, p, ax=ax),
    ]
    for number, drawing in enumerate(drawings):
        drawing((figure := Figure()).subplots())
        for kind in ("png", "pdf"):
            figure.savefig(out / f"{number}.{kind}", dpi=200)


def main(out: Path, data: str, stored: Path) -> dict[str, float]:
    marks = {"start": time.perf_counter()}
    songs = add_features(read_songs([data], {})["songs"], FEATURES)
    marks["read_songs"] = time.perf_counter()
    embeddings, unsampled = np.load(stored), encode_sample(songs.lyrics.tolist())
    marks["embed"] = time.perf_counter()
    layout, plane = project(embeddings, 20, 0.0), project(embeddings, 2, 0.1)
    marks["umap"] = time.perf_counter()
    y = ((clusters := find_clusters(layout)) != 0).astype(int)
    marks["hdbscan"] = time.perf_counter()
    train, test = train_test_split(np.arange(len(y)), test_size=0.2, stratify=y, random_state=0)
    deep = StandardScaler().fit(embeddings[train]).transform(embeddings)
    side = SideScaler.fit(songs[FEATURES].iloc[train]).transform(songs[FEATURES], songs.lyrics)
    model = train_sfl(deep[train], side[train], y[train])
    found = [model.predict([deep[test], side[test]], verbose=0)[:, 0]]
    marks["sfl"] = time.perf_counter()
    for X in (side, deep, np.hstack([deep, side])):
        forest = RandomForestClassifier(random_state=0).fit(X[train], y[train])
        found.append(forest.predict_proba(X[test])[:, 1])
    marks["forests"] = time.perf_counter()
    out.mkdir(parents=True, exist_ok=True)
    pd.DataFrame([score(y[test], p) for p in found]).to_csv(out / "table1.csv")
    draw(out, plane, clusters, y[test], found[0], forest.feature_importances_[-4:])
    marks["figures"] = time.perf_counter()
    times = pd.Series(marks).diff().dropna().to_dict()
    return times | {"embed": times["embed"] + unsampled, "unsampled": unsampled}


if __name__ == "__main__":
    print(json.dumps(main(Path(sys.argv[1]), sys.argv[2], Path(sys.argv[3]))))
