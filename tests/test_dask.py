"""The commands against a real `dask scheduler` and `dask worker` processes, on loopback."""

import json
import subprocess
import sys
import time
from functools import partial
from pathlib import Path

import numpy as np
import pytest

from sfl_lyrics.catalogue import base
from sfl_lyrics.commands import features as command
from sfl_lyrics.commands import predict, stream
from sfl_lyrics.corpus.demo import demo_corpus
from sfl_lyrics.errors import InputError
from sfl_lyrics.settings import load_settings

pytestmark = pytest.mark.slow


class Cluster:
    def __init__(self, folder):
        self.folder, self.processes = folder, []

    def start(self, role, *options):
        arguments = [sys.executable, "-m", "dask", role, *options, "--host", "127.0.0.1"]
        arguments += ["--no-dashboard", "--dashboard-address", "127.0.0.1:0"]
        self.processes.append(subprocess.Popen(arguments, cwd=self.folder))
        return self.processes[-1]

    def start_scheduler(self):
        file = self.folder / "scheduler.json"
        self.scheduler = self.start("scheduler", "--port", "0", "--scheduler-file", file)
        while not (file.exists() and file.read_text().endswith("}")):
            assert self.scheduler.poll() is None
            time.sleep(0.1)
        self.address = json.loads(file.read_text())["address"]

    def start_workers(self, count):
        from distributed import Client

        options = ["--nthreads", "1", "--no-nanny", "--local-directory", self.folder]
        workers = [self.start("worker", self.address, *options) for _ in range(count)]
        with Client(self.address, set_as_default=False) as client:
            client.wait_for_workers(count, timeout=120)
        return workers


@pytest.fixture
def cluster(tmp_path):
    cluster = Cluster(tmp_path)
    try:
        cluster.start_scheduler()
        yield cluster
    finally:
        for process in cluster.processes:
            process.kill()
            process.wait()


def killing(process, chunks, at):
    """Yield `chunks`, and kill `process` when `at` of them have been handed out."""
    for number, chunk in enumerate(chunks):
        if number == at:
            process.kill()
        yield chunk


def test_two_workers_write_the_same_files_also_when_one_is_killed(cluster, tmp_path, monkeypatch):
    demo_corpus(120).to_csv(songs := tmp_path / "songs.csv", index=False)
    monkeypatch.setattr(base, "CHUNK_SIZE", 6)

    def run(name, scheduler):
        out, array = tmp_path / f"{name}.csv", tmp_path / f"{name}.npy"
        options = {"embeddings": array, "extended": True, "scheduler": scheduler}
        command.features([str(songs)], out, load_settings(), **options)
        return out.read_bytes(), np.load(array).tobytes()

    monkeypatch.setenv("SFL_LYRICS_CACHE", str(tmp_path / "workers' cache"))
    victim, _ = cluster.start_workers(2)
    monkeypatch.setenv("SFL_LYRICS_CACHE", str(tmp_path / "own cache"))
    alone = run("alone", None)
    assert run("both", cluster.address) == alone

    read = base.read_chunks
    monkeypatch.setattr(base, "read_chunks", lambda *a, **k: killing(victim, read(*a, **k), 9))
    assert run("one", cluster.address) == alone
    assert victim.poll() is not None


def test_predict_gives_the_same_table_also_when_a_worker_is_killed(cluster, tmp_path, monkeypatch):
    demo_corpus(120).to_csv(songs := tmp_path / "songs.csv", index=False)
    model, read = Path(__file__).parent / "fixtures/format1", base.read_chunks
    victim, _ = cluster.start_workers(2)

    def run(name, scheduler):
        predict.predict(model, [str(songs)], tmp_path / name, load_settings(), scheduler=scheduler)
        return (tmp_path / name).read_bytes()

    def small_chunks(*sources, **options):
        return killing(victim, read(*sources, **options | {"chunk_size": 6}), 9)

    with monkeypatch.context() as patch:
        patch.setattr(base, "read_chunks", small_chunks)
        shared = run("shared.csv", cluster.address)
    assert victim.poll() is not None
    monkeypatch.setenv("SFL_LYRICS_CACHE", str(tmp_path / "own cache"))
    assert shared == run("alone.csv", None)


def test_few_chunks_are_under_way_and_a_workers_error_comes_back(cluster):
    cluster.start_workers(1)
    chunks = iter(["1", "2", "3", "four", "5", "6"])
    results = stream.map_on_cluster(int, chunks, scheduler=cluster.address)
    assert next(results) == 1
    assert chunks.__length_hint__() == 3
    with pytest.raises(ValueError, match="four"):
        list(results)


def test_a_cluster_without_the_code_says_so(cluster):
    cluster.start_workers(1)
    with pytest.raises(InputError, match="Install the same version"):
        list(stream.map_on_cluster(killing, [1], scheduler=cluster.address))  # it lacks this module


def test_a_large_model_is_sent_without_a_warning(cluster, recwarn):
    cluster.start_workers(1)
    large = partial(np.take, np.arange(2_000_000))
    assert list(stream.map_on_cluster(large, [7], scheduler=cluster.address)) == [7]
    assert not [warning for warning in recwarn if "large graph" in str(warning.message)]


def test_losing_the_last_worker_ends_the_run(cluster, monkeypatch):
    (worker,) = cluster.start_workers(1)
    monkeypatch.setattr(stream, "WORKER_SECONDS", 1)
    with pytest.raises(InputError, match="no worker"):
        list(stream.map_on_cluster(abs, killing(worker, range(50), 5), scheduler=cluster.address))


def test_losing_the_scheduler_ends_the_run(cluster, monkeypatch):
    cluster.start_workers(1)
    monkeypatch.setattr(stream, "CONNECT_SECONDS", 2)
    chunks = killing(cluster.scheduler, range(50), 5)
    with pytest.raises(InputError, match="Lost the Dask scheduler"):
        list(stream.map_on_cluster(abs, chunks, scheduler=cluster.address))
