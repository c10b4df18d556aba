import os

import pandas as pd
import pytest

import sfl_lyrics
from sfl_lyrics import parallel
from sfl_lyrics.corpus.demo import demo_corpus
from sfl_lyrics.errors import InputError
from sfl_lyrics.features.structure import structural_features


@pytest.fixture
def workers(monkeypatch):
    """Make even a few rows go to two workers."""
    monkeypatch.setattr(parallel, "count_workers", lambda: 2)
    monkeypatch.setattr(parallel, "CHUNK_SIZE", 7)
    monkeypatch.setattr(parallel, "SMALL_JOB", 1)


def test_a_small_job_stays_in_this_process():
    assert list(parallel.map_chunks(lambda _: os.getpid(), [[1], [2]])) == [os.getpid()] * 2


def test_workers_keep_the_order_and_read_only_a_little_ahead(workers):
    chunks = iter([[number] for number in range(50)])
    results = parallel.map_chunks(lambda chunk: (chunk[0], os.getpid()), chunks)
    assert next(results)[0] == 0
    assert chunks.__length_hint__() == 45
    numbers, processes = zip(*results, strict=True)
    assert numbers == tuple(range(1, 50))
    assert os.getpid() not in processes


def test_features_are_the_same_in_workers(request):
    lyrics = demo_corpus(40)["lyrics"].sample(frac=1, random_state=0)
    alone = structural_features(lyrics, extended=True)
    request.getfixturevalue("workers")
    shared = structural_features(lyrics, extended=True)
    pd.testing.assert_frame_equal(shared, alone, check_exact=True)


def test_a_workers_error_comes_back(workers):
    with pytest.raises(InputError, match="two-letter code"):
        structural_features(["row", "boat"], "English")


def test_a_worker_that_dies_is_one_message_and_the_next_job_runs(workers):
    with pytest.raises(InputError, match="too little memory"):
        list(parallel.map_chunks(lambda _: os._exit(1), [[1], [2]]))
    assert list(parallel.map_chunks(sum, [[1], [2]])) == [1, 2]


def test_no_worker_imports_code_that_was_exported_after_the_start(monkeypatch):
    monkeypatch.setattr("joblib.cpu_count", lambda: 4)
    assert parallel.count_workers() == 4
    monkeypatch.setitem(sfl_lyrics._LOADED, "sfl_lyrics.errors", {b"an older source"})
    assert parallel.count_workers() == 1
