import multiprocessing
import sys

import numpy as np
import pandas as pd
import pytest
import torch

from sfl_lyrics import InputError, embed
from sfl_lyrics.corpus.demo import demo_corpus
from sfl_lyrics.embedding import sentences
from sfl_lyrics.embedding.device import cpu_has
from sfl_lyrics.embedding.encoder import Encoder
from sfl_lyrics.embedding.runtime import encode
from sfl_lyrics.embedding.store import EmbeddingCache

SONGS = demo_corpus(12).lyrics.tolist()
TEXTS = [
    *SONGS,
    "",
    "Coração à deriva",
    "바다 위의 등불",
    "\n".join(SONGS),
    "x" * 3000 + " far out",
]


@pytest.fixture(scope="module")
def stock():
    from sentence_transformers import SentenceTransformer

    return SentenceTransformer(str(Encoder().folder()), device="cpu").encode(TEXTS)


@pytest.fixture
def cache(tmp_path, monkeypatch):
    monkeypatch.setenv("SFL_LYRICS_CACHE", str(tmp_path))
    return EmbeddingCache("test")


@pytest.mark.parametrize(("precision", "least"), [("float32", 0.99999), ("auto", 0.999)])
def test_embeddings_match_sentence_transformers(stock, precision, least):
    ours = embed(TEXTS, precision=precision)
    assert (ours.shape, ours.dtype) == ((len(TEXTS), 384), np.float32)
    assert (ours * stock).sum(axis=1).min() > least


@pytest.mark.skipif(not cpu_has("avx512_vnni", "avx_vnni"), reason="the CPU has no VNNI")
def test_int8_stays_close(stock):
    assert (embed(SONGS, precision="int8") * stock[:12]).sum(axis=1).mean() > 0.995


def test_neither_batch_nor_threads_change_a_result():
    encoder, threads = Encoder().resolved(), torch.get_num_threads()
    together = encode(encoder, SONGS[:4])
    assert torch.get_num_threads() == threads
    torch.set_num_threads(1)
    try:
        np.testing.assert_allclose(encode(encoder, SONGS[3:4])[0], together[3], atol=1e-7)
    finally:
        torch.set_num_threads(threads)


@pytest.mark.skipif(not cpu_has("avx2"), reason="only our own pass uses workers")
def test_a_long_job_goes_to_workers_which_give_the_same_bits(cache, monkeypatch):
    texts = [f"{n} lanterns " * (1 + n % 9) for n in range(70)]
    expected = encode(Encoder().resolved(), texts)
    monkeypatch.setattr(sentences, "LONG_JOB", 50)
    monkeypatch.setattr(torch, "get_num_threads", lambda: 2)
    for module in ("parallel", "embedding.sentences"):
        monkeypatch.setattr(f"sfl_lyrics.{module}.count_workers", lambda: 2)
    monkeypatch.setattr(sentences, "encode", lambda *_: pytest.fail("ran in this process"))
    np.testing.assert_array_equal(embed(texts), expected)


def test_only_new_songs_are_embedded(cache, monkeypatch):
    first, seen = embed(SONGS[:2]), []
    monkeypatch.setattr(
        sentences, "encode", lambda e, texts: seen.extend(texts) or encode(e, texts)
    )
    both = embed(pd.Series([*SONGS[:4], SONGS[3]], index=[5] * 5))
    assert sorted(seen) == sorted(SONGS[2:4])
    np.testing.assert_array_equal(both[:2], first)
    embed(SONGS[:1], max_tokens=16)
    assert seen[-1] == SONGS[0]


def test_inputs_that_are_not_texts():
    assert embed([]).shape == (0, 384)
    for wrong in ("one song", ["a song", None]):
        with pytest.raises(InputError):
            embed(wrong)


def vectors(names):
    return np.repeat(np.array(names, np.float32)[:, None], 384, axis=1)


def fill(first, last, started=None):
    for start in range(first, last, 50):
        names = [str(n) for n in range(start, start + 50)]
        EmbeddingCache("test").put(names, vectors(names))
        if started:
            started.set()


def holdings(cache, n):
    found = dict(cache.get([str(i) for i in range(n)]))
    assert all((vector == float(name)).all() for name, vector in found.items())
    return len(found)


needs_fork = pytest.mark.skipif(sys.platform != "linux", reason="forking is safe only on Linux")


@needs_fork
def test_two_processes_write_at_once(cache):
    context = multiprocessing.get_context("fork")
    writers = [context.Process(target=fill, args=(start, start + 1000)) for start in (0, 500)]
    for step in ("start", "join"):
        for writer in writers:
            getattr(writer, step)()
    assert holdings(cache, 1500) == 1500


@needs_fork
def test_the_cache_survives_kill_9(cache):
    context = multiprocessing.get_context("fork")
    started = context.Event()
    writer = context.Process(target=fill, args=(0, 50_000, started))
    writer.start()
    assert started.wait(60)
    writer.kill()
    writer.join()
    kept = holdings(cache, 50_000)
    assert kept >= 50
    assert kept % 50 == 0


def test_a_full_disk_keeps_what_was_stored(cache):
    resource = pytest.importorskip("resource")
    fill(0, 100)
    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (cache.path.stat().st_size, limits[1]))
    try:
        fill(100, 300)
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
    assert holdings(cache, 300) == 100
    fill(100, 300)
    assert holdings(cache, 300) == 300


@pytest.mark.parametrize("place", [0, 60_000])
def test_damage_is_never_served_and_heals(cache, place):
    fill(0, 100)
    with cache.path.open("r+b") as file:
        file.seek(place)
        file.write(b"\xff" * 64)
    assert holdings(cache, 100) < 100
    fill(0, 100)
    assert holdings(cache, 100) == 100
