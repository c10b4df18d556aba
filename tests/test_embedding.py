import multiprocessing
import os
import shutil
import signal
import subprocess
import sys

import numpy as np
import pandas as pd
import psutil
import pytest
import torch

from sfl_lyrics import InputError, embed
from sfl_lyrics.corpus.demo import demo_corpus
from sfl_lyrics.embedding import runtime, workers
from sfl_lyrics.embedding.encoder import Encoder, cpu_has
from sfl_lyrics.embedding.sentences import CHUNK_SIZE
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

    return SentenceTransformer(str(Encoder().folder()), device="cpu")


@pytest.fixture
def cache(tmp_path, monkeypatch):
    monkeypatch.setenv("SFL_LYRICS_CACHE", str(tmp_path))
    return EmbeddingCache("test")


@pytest.mark.parametrize(("precision", "least"), [("float32", 0.99999), ("auto", 0.999)])
def test_embeddings_match_sentence_transformers(stock, precision, least):
    ours = embed(TEXTS, precision=precision)
    assert (ours.shape, ours.dtype) == ((len(TEXTS), 384), np.float32)
    assert (ours * stock.encode(TEXTS)).sum(axis=1).min() > least


@pytest.mark.skipif(not cpu_has("avx512_vnni", "avx_vnni"), reason="the CPU has no VNNI")
def test_int8_stays_close(stock):
    assert (embed(SONGS, precision="int8") * stock.encode(SONGS)).sum(axis=1).mean() > 0.995


def test_another_kind_of_encoder_in_a_folder(stock, tmp_path):
    from sentence_transformers import SentenceTransformer
    from sentence_transformers.sentence_transformer.modules import Dense

    narrow = SentenceTransformer(modules=[stock[0], stock[1], Dense(384, 16)], device="cpu")
    narrow.save(str(tmp_path), create_model_card=False)
    ours = embed(TEXTS, encoder=str(tmp_path), precision="float32")
    np.testing.assert_allclose(ours, narrow.encode(TEXTS, normalize_embeddings=True), atol=1e-4)


def test_a_changed_folder_is_noticed(tmp_path):
    folder = shutil.copytree(Encoder().folder(), tmp_path / "copy")
    recorded = Encoder(str(folder)).resolved()
    (folder / "config.json").write_text("{}")
    with pytest.raises(InputError, match="has changed"):
        recorded.resolved()


def test_neither_batch_nor_threads_change_a_result():
    model, threads = runtime.load_encoder(Encoder().resolved()), torch.get_num_threads()
    together = model(SONGS)
    assert torch.get_num_threads() == threads
    torch.set_num_threads(1)
    try:
        np.testing.assert_allclose(model(SONGS[3:4])[0], together[3], atol=1e-7)
    finally:
        torch.set_num_threads(threads)


@pytest.mark.skipif(torch.get_num_threads() < 2 or not cpu_has("avx2"), reason="no workers here")
class TestWorkers:
    def test_a_stream_uses_them(self):
        assert workers.count_processes(Encoder().resolved(), int(0.9 * CHUNK_SIZE)) > 1

    def test_they_give_the_same_bits(self, monkeypatch):
        encoder, texts = Encoder().resolved(), [f"{n} lanterns " * (n % 9) for n in range(150)]
        monkeypatch.setattr(workers, "LONG_JOB", 100)
        assert workers.count_processes(encoder, len(texts)) > 1
        steps, vectors = zip(*workers.embed_in_steps(encoder, texts), strict=True)
        order = [text for step in steps for text in step]
        assert sorted(order) == sorted(texts)
        np.testing.assert_array_equal(np.vstack(vectors), runtime.load_encoder(encoder)(order))

    @pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGKILL])
    def test_none_outlives_its_parent(self, stop):
        program = """if True:
            from sfl_lyrics.embedding.workers import Encoder, embed_in_steps
            for _ in embed_in_steps(Encoder().resolved(), ["la " * 50] * 100_000):
                print(flush=True)
        """
        with psutil.Popen([sys.executable, "-c", program], stdout=subprocess.PIPE) as parent:
            parent.stdout.readline()
            family = parent.children(recursive=True)
            parent.send_signal(stop)
        assert len(family) >= 2
        assert not [
            process
            for process in psutil.wait_procs(family, timeout=20)[1]
            if process.status() != psutil.STATUS_ZOMBIE
        ]


def test_only_new_songs_are_embedded(cache, monkeypatch):
    first, seen, load = embed(SONGS[:8]), [], runtime.load_encoder
    monkeypatch.setattr(workers, "load_encoder", lambda e: lambda t: seen.extend(t) or load(e)(t))
    both = embed(pd.Series([*SONGS, SONGS[-1]], index=[5] * 13))
    assert sorted(seen) == sorted(SONGS[8:])
    np.testing.assert_array_equal(both[:8], first)
    embed(SONGS[:1], max_tokens=16)
    assert seen[-1] == SONGS[0]


def test_inputs_that_are_not_texts():
    assert embed([]).shape == (0, 384)
    for wrong in ("one song", ["a song", None]):
        with pytest.raises(InputError):
            embed(wrong)


def test_no_network_and_no_encoder_is_one_message(tmp_path):
    offline = os.environ | {"HF_HOME": str(tmp_path), "HF_HUB_OFFLINE": "1"}
    command = "import sys; from sfl_lyrics.cli import main; sys.exit(main(['run', '--out', 'o']))"
    done = subprocess.run(
        [sys.executable, "-c", command], env=offline, cwd=tmp_path, capture_output=True, text=True
    )
    assert done.returncode == 2
    assert "could not be downloaded" in done.stderr
    assert len(done.stderr.splitlines()) == 1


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


def test_two_processes_write_at_once(cache):
    context = multiprocessing.get_context("fork")
    writers = [context.Process(target=fill, args=(start, start + 1000)) for start in (0, 500)]
    for step in ("start", "join"):
        for writer in writers:
            getattr(writer, step)()
    assert holdings(cache, 1500) == 1500


def test_the_cache_survives_kill_9(cache):
    context = multiprocessing.get_context("fork")
    started = context.Event()
    writer = context.Process(target=fill, args=(0, 50_000, started))
    writer.start()
    assert started.wait(60)
    os.kill(writer.pid, signal.SIGKILL)
    writer.join()
    kept = holdings(cache, 50_000)
    assert kept >= 50
    assert kept % 50 == 0


def test_a_full_disk_keeps_what_was_stored(cache):
    import resource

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
