import os
import subprocess
import sys

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.cluster.hierarchy import fcluster, linkage
from scipy.spatial.distance import pdist
from sklearn.cluster import KMeans
from sklearn.datasets import make_blobs
from sklearn.metrics import adjusted_rand_score
from sklearn.neighbors import NearestNeighbors
from sklearn.preprocessing import normalize

from sfl_lyrics import InputError
from sfl_lyrics.clustering.hierarchy import balanced_height, cluster
from sfl_lyrics.clustering.profile import homogeneity
from sfl_lyrics.clustering.reduce import nearest, neighbour_graph, reduce
from sfl_lyrics.clustering.target import (
    binary_target,
    is_steady,
    least_kappa,
    recurring_clusters,
    two_means,
)
from sfl_lyrics.experiments.clusters import Clustering, ClusterRun
from sfl_lyrics.settings import load_settings


def unit(n, width=24, seed=0):
    return normalize(np.random.default_rng(seed).normal(size=(n, width))).astype("f")


def blobs(sizes):
    points, planted = make_blobs(sizes, n_features=30, random_state=0)
    return normalize(points).astype("f"), planted


@pytest.mark.parametrize("n", [20, 511, 1999])
def test_neighbours_match_scikit_learn(n):
    points = unit(n)
    distances, found = NearestNeighbors(metric="cosine").fit(points).kneighbors(points, 15)
    ours, our_distances = neighbour_graph(points)
    np.testing.assert_allclose(our_distances, distances, atol=1e-5)
    assert np.mean(ours == found) > 0.999


def test_a_song_is_its_own_first_neighbour_among_twins():
    points = np.vstack([unit(30), np.repeat(unit(1, seed=1), 20, axis=0)])
    found, _ = neighbour_graph(points, 5)
    assert found[:, 0].tolist() == list(range(50))
    assert all(len(set(row)) == 5 for row in found)


def test_neighbours_do_not_depend_on_the_batch():
    queries, references = unit(300, seed=1), unit(900)
    for alone, among in zip(
        nearest(queries[7:8], references, 5), nearest(queries, references, 5), strict=True
    ):
        np.testing.assert_array_equal(alone[0], among[7])


@given(st.integers(0, 1000))
def test_the_balanced_cut_is_the_best_of_all_cuts(seed):
    merges = linkage(np.random.default_rng(seed).integers(0, 30, (40, 2)), "single")

    def miss(height):
        return abs(np.bincount(fcluster(merges, height, "distance")).max() - 20)

    assert miss(balanced_height(merges)) == min(map(miss, merges[:, 2]))


def test_one_big_cloud_is_no_dominant_cluster_and_the_balanced_cut_halves_it():
    rng = np.random.default_rng(0)
    layout = np.vstack([rng.normal(0, 1, (960, 2)), rng.normal(9, 0.1, (40, 2))])
    selections = cluster(layout, min_cluster_size=35, min_samples=15)
    assert not is_steady([selections["eom"]] * 3)
    assert binary_target(selections["balanced"]).mean() == pytest.approx(0.5, abs=0.05)


def test_the_leaves_are_hdbscans_own():
    from hdbscan import HDBSCAN

    layout = np.random.default_rng(0).normal(size=(400, 2))
    theirs = HDBSCAN(10, 5, cluster_selection_method="leaf").fit_predict(layout)
    assert (
        adjusted_rand_score(theirs, cluster(layout, min_cluster_size=10, min_samples=5)["leaf"])
        == 1
    )


def test_noise_is_never_class_0():
    assert binary_target(np.array([-1, -1, -1, 0, 1])).tolist() == [1, 1, 1, 0, 1]
    settings = load_settings(overrides=["target.rule=eom"])
    with pytest.raises(InputError, match="all 25 songs noise"):
        _ = Clustering(unit(25), range(25), settings, 0).labels


def test_kappa_worked_on_paper():
    # They agree on 8 of 10 songs, and by chance would on 5: (0.8 - 0.5) / (1 - 0.5).
    one, other = np.repeat([0, 1], 5), np.array([0, 0, 0, 0, -1, 0, 2, 2, 1, 1])
    assert least_kappa([one, one, other]) == pytest.approx(0.6)
    assert least_kappa([np.zeros(10, int)] * 2) == 0
    assert is_steady([one, other], min_kappa=0.5)
    assert not is_steady([one, other])


@given(st.integers(0, 1000))
def test_recurring_clusters_are_those_that_sets_find(seed):
    rng = np.random.default_rng(seed)
    first = rng.permutation(np.arange(30) % 4 - 1)
    runs = [first, *(np.where(rng.random(30) < 0.3, rng.integers(-1, 5, 30), first) for _ in "ab")]

    def clusters(run):
        return [set(np.flatnonzero(run == k)) for k in range(run.max() + 1)]

    assert recurring_clusters(runs) == [
        k
        for k, own in enumerate(clusters(first))
        if all(any(len(own & c) > len(own | c) / 2 for c in clusters(run)) for run in runs[1:])
    ]


def test_two_means_finds_what_many_random_starts_do():
    points = unit(900) * np.r_[3, np.ones(23)].astype("f")
    labels = two_means(points)
    assert (
        adjusted_rand_score(labels, KMeans(2, n_init=20, random_state=0).fit_predict(points)) > 0.9
    )
    assert np.mean(labels == 0) >= 0.5


def test_without_a_dominant_cluster_every_seed_gets_one_target_and_the_clusters_that_recur():
    points, planted = blobs([20] * 12)
    runs = [Clustering(points, range(240), load_settings(), seed) for seed in (0, 1, 7)]
    assert {run.rule for run in runs} == {"two_means"}
    assert least_kappa([run.labels for run in runs]) == 1
    assert adjusted_rand_score(planted, runs[2].recurring) == 1


def test_a_seed_that_misses_the_dominant_cluster_takes_that_of_seed_0(monkeypatch):
    points, planted = blobs([180, 120])
    select = ClusterRun.select

    def unlucky(run, selection):
        return np.arange(300) % 3 if run.seed == 7 else select(run, selection)

    monkeypatch.setattr(ClusterRun, "select", unlucky)
    for seed in (1, 7):
        clustering = Clustering(points, range(300), load_settings(), seed)
        assert clustering.labels.tolist() == planted.tolist()
        assert (clustering.rule, clustering.facts()["from_seed_0"]) == ("eom", seed == 7)


@pytest.mark.parametrize("n", [0, 1, 5, 21])
def test_too_few_songs_get_the_least_size(n):
    with pytest.raises(InputError, match="at least 22"):
        reduce(unit(30)[:n])


def test_22_songs_can_be_reduced():
    assert np.isfinite(layout := reduce(unit(22))).all()
    assert layout.shape == (22, 20)


def test_copies_share_a_label_and_form_no_cluster():
    points, planted = blobs([180, 120])
    rows = np.r_[np.arange(300), np.full(100, np.flatnonzero(planted == 1)[0])]
    labels = Clustering(points[rows], rows.astype(str), load_settings(), 0).labels
    assert labels.tolist() == planted[rows].tolist()


def test_songs_beyond_the_sample_are_assigned():
    points, planted = blobs([600, 300, 300])
    settings = load_settings(overrides=["umap.max_songs=300"])
    clustering = Clustering(points, np.arange(1200).astype(str), settings, 0)
    assert (clustering.facts()["clustered"], clustering.facts()["assigned"]) == (300, 900)
    assert adjusted_rand_score(planted, clustering.labels) == 1


def test_homogeneity_is_the_mean_over_pairs():
    points = blobs([50])[0]
    assert homogeneity(points) == pytest.approx(1 - pdist(points, "cosine").mean(), abs=1e-5)


def test_no_place_for_compiled_code_is_one_message():
    script = (
        "import numpy, sfl_lyrics.clustering.reduce as r; r.reduce(numpy.eye(30, dtype='float32'))"
    )
    nowhere = os.environ | {"NUMBA_CACHE_LOCATOR_CLASSES": "IPythonCacheLocator"}
    done = subprocess.run([sys.executable, "-c", script], env=nowhere, capture_output=True)
    assert b"InputError: UMAP cannot store" in done.stderr


def test_importing_umap_compiles_none_of_its_optimisers():
    script = """from sfl_lyrics.clustering.compiling import import_umap
layouts = import_umap().layouts
print(sum(len(getattr(value, "signatures", [])) for value in vars(layouts).values()))"""
    assert int(subprocess.check_output([sys.executable, "-c", script])) == 0


@pytest.mark.slow
def test_the_optimiser_of_large_corpora_works_when_compiled_on_first_use(monkeypatch):
    monkeypatch.setattr("sfl_lyrics.clustering.reduce.SMALL", 100)
    points, planted = blobs([800, 400])
    assert cluster(reduce(points), min_cluster_size=50, min_samples=15)["eom"].tolist() == list(
        planted
    )
