"""Time the product beside its peers, and write the tables of docs/speed.md.

    python -m benchmarks.speed CORPUS [MORE...] [--only SECTION...]

CORPUS should be a Parquet file of about 25,000 real songs, with a column `source` to learn. The
sections `large` and `memory` add MORE to it. Run nothing else meanwhile.
"""

import argparse
import json
import os
import shutil
import sys
from functools import cached_property, partial
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import pandas as pd

import sfl_lyrics as sfl
from benchmarks.timing import CLI, Timing, interleaved, process, publish, seconds
from sfl_lyrics.embedding.encoder import Encoder
from sfl_lyrics.embedding.sentences import encoder_key
from sfl_lyrics.experiments.songs import read_songs
from sfl_lyrics.storage.cache import cache_folder

HEADER = ["what", "ours", "peer", "ratio", "must reach", "aim"]
Rates = dict[str, dict[str, float]]
PYTHON = sys.executable
SECTIONS = ("encoder", "start", "whole", "large", "memory", "stages", "sizes")


def versus(what: str, ours: float, peer: float, *goals: str) -> list[str]:
    digits = 0 if ours > 20 else 2
    return [what, f"{ours:.{digits}f} s", f"{peer:.{digits}f} s", f"{peer / ours:.1f}x", *goals]


def stages(times: dict[str, float]) -> str:
    return ", ".join(f"{name} {took:.0f}" for name, took in times.items() if took >= 0.5)


class Bench:
    """One method for each table."""

    def __init__(self, data: list[str], folder: Path) -> None:
        self.data, self.folder, self.own_cache = data, folder, cache_folder()

    @cached_property
    def songs(self) -> pd.DataFrame:
        return sfl.load_lyrics(self.data[0]).query("status == 'ok'").sample(frac=1, random_state=1)

    @property
    def n_rows(self) -> int:
        return sum(len(pd.read_parquet(path, columns=["lyrics"])) for path in self.data)

    def sample(self, n: int) -> Path:
        raw = pd.read_parquet(self.data[0]).iloc[self.songs.row[:n]]
        raw.to_parquet(path := self.folder / f"{n}.parquet", index=False)
        return path

    def cache(self, name: str, *, embedded: bool) -> Path:
        """Return a new cache with no stages, and with the user's embeddings if `embedded`."""
        (folder := self.folder / name / "embeddings").mkdir(parents=True)
        if embedded:
            database = f"{encoder_key(Encoder().resolved())}.sqlite"
            shutil.copy(self.own_cache / "embeddings" / database, folder)
        return folder.parent

    def run(self, cache: Path, *arguments: str | Path) -> tuple[Timing, dict[str, float]]:
        timing = process(CLI, "run", *arguments, "--out", cache / "out", SFL_LYRICS_CACHE=cache)
        return timing, json.loads((cache / "out/manifest.json").read_text())["stage_seconds"]

    def encoder(self) -> None:
        def compare(n: int, *options: str, **limits: str) -> Rates:
            (path := self.folder / "texts.json").write_text(json.dumps(list(self.songs.lyrics[:n])))
            done = process(PYTHON, "-m", "benchmarks.encoders", path, *options, **limits)
            return json.loads(done.output)

        def row(what: str, table: Rates, ours: str, peer: str, *goals: str) -> list[str]:
            a, b, found = table[ours]["rate"], table[peer]["rate"], table[ours]
            if "stock" in table:
                what += f" (cosine: lowest {found['lowest']:.5f}, mean {found['mean']:.5f})"
            return [what, f"{a:.0f} songs/s", f"{b:.0f} songs/s", f"{a / b:.2f}x", *goals]

        few = compare(400, "stock", "auto", "int8", "openvino")
        many = compare(2000, "auto", "int8", "openvino")
        avx2 = {"ONEDNN_MAX_CPU_ISA": "AVX2", "ATEN_CPU_CAPABILITY": "avx2"}
        old = compare(100, "stock", "float32", **avx2)
        rows = [
            row("default, 400 songs, against (a)", few, "auto", "stock", "3.5x", ""),
            row("default, 400 songs, against (b)", few, "auto", "openvino", "", "over 1x"),
            row("default, 2,000 songs, against (b)", many, "auto", "openvino", "", "over 1x"),
            row("int8, 400 songs, against (b)", few, "int8", "openvino", "1.3x", "2x"),
            row("int8, 2,000 songs, against (b)", many, "int8", "openvino", "1.3x", "2x"),
            row("float32 held to AVX2, 100 songs, against (a)", old, "float32", "stock", "1x", ""),
        ]
        note = "Medians of three interleaved rounds, with models loaded and workers started."
        publish("speed.md", "encoder", [HEADER, *rows], note)

    def start(self) -> None:
        model, song = self.folder / "model", self.folder / "song.txt"
        process(CLI, "fit", self.sample(2000), "--label", "source", "--out", model)
        song.write_text(self.songs.lyrics.iloc[-1])
        stock = "from sentence_transformers import SentenceTransformer as S; import sys; "
        stock += "S(sys.argv[1]).encode([open(sys.argv[2]).read()])"
        predict = CLI, "predict", model, song, "--out", self.folder / "one.csv"
        new_caches = (self.cache(f"start{n}", embedded=False) for n in range(5))
        times = interleaved(
            {
                "ours": lambda: process(*predict, SFL_LYRICS_CACHE=next(new_caches)),
                "stock": lambda: process(PYTHON, "-c", stock, Encoder.name, song),
                "`sfl-lyrics --help`": lambda: process(CLI, "--help"),
                "`import sfl_lyrics`": lambda: process(PYTHON, "-c", "import sfl_lyrics"),
            },
            rounds=5,
        )
        what = "`predict` of one new song, against importing and calling sentence-transformers"
        rows = [versus(what, times.pop("ours"), times.pop("stock"), "3x", "5x")]
        rows += [[what, f"{took:.2f} s", "", "", "0.5 s", "0.2 s"] for what, took in times.items()]
        publish("speed.md", "start", [HEADER, *rows], "Medians of five new processes.")

    def whole(self) -> None:
        cache, corpus = self.cache("whole", embedded=False), self.data[0]
        ours, parts = self.run(cache, corpus)
        peer = process(PYTHON, "-m", "benchmarks.stock", self.folder / "stock", corpus)
        what = f"`run` on {len(self.songs):,} songs, empty cache, against (a)"
        rows = [versus(what, ours.seconds, peer.seconds, "3.5x", "5x")]
        rows += [
            ["its peak memory", f"{ours.gigabytes:.1f} GB", f"{peer.gigabytes:.1f} GB", "", "", ""]
        ]
        for what, options, goals in (
            ("nothing changed", [], ["5 s", "2 s"]),
            ("only `plot.dpi` changed", ["--set", "plot.dpi=150"], ["30 s", "15 s"]),
            ("only `metrics.ece_bins` changed", ["--set", "metrics.ece_bins=15"], ["30 s", "15 s"]),
        ):
            took = self.run(cache, corpus, *options)[0].seconds
            rows.append([f"again, {what}", f"{took:.1f} s", "", "", *goals])
        note = "One run each. Seconds by stage, ours (the SFL and the forests overlap): "
        note += f"{stages(parts)}. Peer: {stages(json.loads(peer.output))}."
        publish("speed.md", "whole", [HEADER, *rows], note)

    def large(self) -> None:
        lyrics = read_songs(self.data, {})["songs"].lyrics
        np.save(stored := self.folder / "embeddings.npy", sfl.embed(lyrics))
        ours, parts = self.run(self.cache("large", embedded=True), *self.data)
        stock = PYTHON, "-m", "benchmarks.stock", self.folder / "stock", *self.data
        peer = process(*stock, "--embeddings", stored)
        peer_parts = json.loads(peer.output)
        after = [
            whole.seconds - own["read_songs"] - own["embed"]
            for whole, own in ((ours, parts), (peer, peer_parts))
        ]
        memory = [f"{side.gigabytes:.1f} GB" for side in (ours, peer)]
        rows = [
            versus(f"all stages after embedding, {len(lyrics):,} songs", *after, "3x", "5x"),
            ["its peak memory", *memory, "", "", ""],
        ]
        note = f"One run each. Seconds by stage, ours: {stages(parts)}. Peer: {stages(peer_parts)}."
        publish("speed.md", "large", [HEADER, *rows], note)

    def memory(self) -> None:
        cache = self.cache("memory", embedded=False)
        peak = self.run(cache, *self.data)[0].gigabytes
        what = f"peak memory of `run` on {self.n_rows:,} rows, empty cache"
        rows = [HEADER, [what, f"{peak:.1f} GB", "", "", "4 GB", "2.5 GB"]]
        note = "Resident memory of all its processes together, sampled four times a second."
        publish("speed.md", "memory", rows, note)

    def stages(self) -> None:
        from fast_hdbscan import HDBSCAN
        from pynndescent import NNDescent

        from sfl_lyrics.clustering.hierarchy import cluster
        from sfl_lyrics.clustering.reduce import neighbour_graph, reduce

        points = sfl.embed(self.songs.lyrics)
        layout, sizes = reduce(points), {"min_cluster_size": len(points) // 200, "min_samples": 15}
        times = interleaved(
            {
                "exact": lambda: neighbour_graph(points),
                "descent": lambda: NNDescent(points, "cosine", n_neighbors=15, random_state=0),
                "hdbscan": lambda: cluster(layout, **sizes),
                "fast": lambda: HDBSCAN(**sizes).fit(layout),
            }
        )
        reading = seconds(lambda: read_songs(self.data, {}))
        count = self.n_rows
        what = f"reading, cleaning, language, duplicates and the paper's features, {count:,} songs"
        rows = [
            versus(
                "exact neighbours, against PyNNDescent", times["exact"], times["descent"], "", ""
            ),
            versus("hdbscan, against fast_hdbscan", times["hdbscan"], times["fast"], "", ""),
            [what, f"{count / reading:,.0f} songs/s", "", "", "2,000 songs/s", ""],
        ]
        note = f"The first two on {len(points):,} songs: medians of three, so without compilation."
        publish("speed.md", "stages", [HEADER, *rows], note)

    def _size(self, n: int) -> dict[str, float | None]:
        path, out, songs = self.sample(n), self.folder / f"out{n}", self.songs[:n]
        texts, y = list(songs.lyrics), (songs.detected_language == "en").to_numpy()
        points, cache = sfl.embed(texts), self.cache(f"size{n}", embedded=True)
        commands = {
            "features": ["features", path, "--out", out / "features.csv"],
            "fit --label": ["fit", path, "--label", "source", "--out", out / "classifier"],
            "predict": ["predict", out / "classifier", path, "--out", out / "labels.csv"],
            "fit": ["fit", path, "--out", out / "archetypes"],
            "map --model": ["map", path, "--model", out / "archetypes", "--out", out / "map.html"],
            "run": ["run", path, "--out", out / "run"],
            "audit --seeds 2": ["audit", path, "--seeds", "2", "--out", out / "audit"],
            "cache": ["cache"],
        }
        calls = {
            f"sfl-lyrics {name}": partial(process, CLI, *command, SFL_LYRICS_CACHE=cache)
            for name, command in commands.items()
        }
        calls |= {
            "load_lyrics": lambda: sfl.load_lyrics(path),
            "rhyme_scheme": lambda: list(map(sfl.rhyme_scheme, texts)),
            "structural_features": lambda: sfl.structural_features(texts),
            "structural_features, extended": lambda: sfl.structural_features(texts, extended=True),
            "embed": lambda: sfl.embed(texts),
            "expected_calibration_error": lambda: sfl.expected_calibration_error(
                y, abs(points[:, 0])
            ),
            "SFLClassifier.fit": lambda: sfl.SFLClassifier().fit(points, y),
            "Archetypes.fit": lambda: sfl.Archetypes().fit(points, texts, songs.detected_language),
            "LyricsClassifier.predict_proba": lambda: sfl.LyricsClassifier.load(
                out / "classifier"
            ).predict_proba(texts),
        }
        return {name: seconds(call) for name, call in calls.items()}

    def sizes(self) -> None:
        sfl.SFLClassifier(max_epochs=1).fit(np.eye(8), [0, 1] * 4)  # imports
        table, note = pd.DataFrame(), "Seconds, one run each, with the embeddings cached."
        for n in (100, 2000, 25_000):
            table[f"{n:,} songs"] = pd.Series(self._size(n))
            rows = [[f"`{name}`", *map("{:.2f}".format, row)] for name, row in table.iterrows()]
            publish("speed.md", "sizes", [["what", *table], *rows], note)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", nargs="+", type=os.path.abspath)
    parser.add_argument("--only", nargs="+", choices=SECTIONS, default=SECTIONS)
    args = parser.parse_args()
    with TemporaryDirectory() as scratch:
        bench = Bench(args.data, Path(scratch))
        for section in args.only:
            getattr(bench, section)()
