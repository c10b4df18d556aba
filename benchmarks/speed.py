"""Time the catalogue tools beside their peers, and write those tables of docs/speed.md.

    python -m benchmarks.speed TRAINING.parquet NEW.parquet --label COLUMN [--only SECTION...]

Each file should hold 25,000 real songs or more. Run nothing else meanwhile.
"""

import argparse
import sys
from functools import partial
from itertools import count
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import pandas as pd

import sfl_lyrics as sfl
from benchmarks.timing import (
    CLI,
    HEADER,
    Timing,
    interleaved,
    process,
    publish,
    seconds,
    shown,
    versus,
)
from sfl_lyrics.embedding.word_vectors import WordVectors

SECTIONS, SIZES = ("catalogue", "start", "sizes", "memory"), (100, 2000, 25_000)


class Bench:
    """One method for each table."""

    def __init__(self, training: Path, new: Path, label: str, folder: Path) -> None:
        self.folder, self.caches, self.measured = folder, count(), {}
        for name, path in {"training": training, "new": new}.items():
            songs = pd.read_parquet(path).sample(frac=1, random_state=0)
            songs = songs.rename(columns={label: "label"})
            for n in (1, *SIZES):
                songs[:n].to_parquet(folder / f"{name}{n}.parquet", index=False)

    def songs(self, n: int, name: str = "training") -> Path:
        return self.folder / f"{name}{n}.parquet"

    def ours(self, *arguments: object) -> Timing:
        """Run a command with an empty cache, so that every song is new to it."""
        return process(CLI, *arguments, SFL_LYRICS_CACHE=self.folder / f"cache{next(self.caches)}")

    def command(self, name: str, n: int) -> float:
        """Return the seconds that a command takes on `n` songs. Each is run once."""
        songs, new, out = self.songs(n), self.songs(n, "new"), self.folder / f"out{n}"
        genres, themes = out / "classifier", out / "archetypes"
        arguments = {
            "features": [songs, "--out", out / "features.csv"],
            "features --extended": [songs, "--out", out / "extended.csv"],
            "fit --label": ["label", songs, "--out", genres],
            "predict": [genres, new, "--out", out / "labels.csv"],
            "predict --explain": [genres, new, "--out", out / "explained.csv"],
            "fit": [songs, "--out", themes],
            "map --model": [themes, songs, "--out", out / "map.html"],
            "trends": [themes, songs, "--by", "label", "--out", out / "trends.csv"],
            "search --about": ["leaving a small town", songs],
            "duplicates": [songs, "--out", out / "duplicates.csv"],
        }[name]
        if (name, n) not in self.measured:
            self.measured[name, n] = self.ours(*name.split(), *arguments).seconds
        return self.measured[name, n]

    def peer(self, job: str, songs: Path) -> float:
        if not (vectors := songs.with_suffix(".npy")).exists():
            lyrics = pd.read_parquet(songs)["lyrics"].fillna("").tolist()
            training = pd.read_parquet(self.songs(2000))["lyrics"].dropna().tolist()
            np.save(vectors, WordVectors.fit(training).transform(lyrics))
        done = process(sys.executable, "-m", "benchmarks.peers", job, songs, self.folder)
        return done.seconds + float(done.output.split()[-1])

    def catalogue(self) -> None:
        n = SIZES[-1]
        songs, new = self.songs(n), self.songs(n, "new")
        fit, predict = self.command("fit --label", n), self.command("predict", n)
        mapped = self.command("fit", n) + self.command("map --model", n)
        usual, tfidf = "sentence-transformers, logistic regression", "TF-IDF, logistic regression"
        rows = [
            versus("`fit --label`", fit, usual, self.peer("transformer-fit", songs)),
            versus("`fit --label`", fit, tfidf, self.peer("tfidf-fit", songs)),
            versus("`predict`", predict, usual, self.peer("transformer-predict", new)),
            versus("`predict`", predict, tfidf, self.peer("tfidf-predict", new)),
            versus(
                "`fit`, then `map`", mapped, "BERTopic, with its map", self.peer("bertopic", songs)
            ),
        ]
        classes = pd.read_parquet(songs)["label"].nunique()
        note = f"{n:,} songs and {classes} classes; one run each, with nothing cached."
        publish("speed.md", "catalogue", [HEADER, *rows], note)

    def start(self) -> None:
        self.command("fit --label", 2000)
        model, song = self.folder / "out2000/classifier", self.songs(1, "new")
        stock = "from sentence_transformers import SentenceTransformer as S; import sys; "
        stock += "S('sentence-transformers/all-MiniLM-L6-v2').encode(sys.argv[1:])"
        texts = pd.read_parquet(self.songs(100, "new"))["lyrics"].dropna().tolist()
        outputs = (self.folder / f"one{number}.csv" for number in count())
        cold = interleaved(
            {
                "ours": lambda: self.ours("predict", model, song, "--out", next(outputs)),
                "peer": lambda: process(sys.executable, "-c", stock, texts[0]),
            },
            rounds=5,
        )
        from sentence_transformers import SentenceTransformer

        ours = sfl.LyricsClassifier.load(model).predict_proba
        peer = SentenceTransformer("sentence-transformers/all-MiniLM-L6-v2").encode
        warm = [np.median([seconds(partial(f, [text])) for text in texts]) for f in (ours, peer)]
        rows = [
            versus(
                "`predict` in a new process", cold["ours"], "sentence-transformers", cold["peer"]
            ),
            versus("`predict_proba` of a loaded model", warm[0], "sentence-transformers", warm[1]),
        ]
        note = "Medians of five new processes, and of 100 different songs."
        publish("speed.md", "start", [HEADER, *rows], note)

    def sizes(self) -> None:
        names = ["features", "features --extended", "fit --label", "predict", "predict --explain"]
        names += ["fit", "map --model", "trends", "search --about", "duplicates"]
        times = {f"sfl-lyrics {name}": [self.command(name, n) for n in SIZES] for name in names}
        times["load_lyrics"] = [seconds(partial(sfl.load_lyrics, self.songs(n))) for n in SIZES]
        model = sfl.LyricsClassifier.load(self.folder / f"out{SIZES[-1]}/classifier")
        times["LyricsClassifier.predict_table"] = [
            seconds(partial(model.predict_table, self.songs(n, "new"))) for n in SIZES
        ]
        rows = [[f"`{name}`", *map(shown, row)] for name, row in times.items()]
        note = "One run each, with nothing cached. Commands include their start."
        publish("speed.md", "sizes", [["what", *(f"{n:,} songs" for n in SIZES)], *rows], note)

    def memory(self) -> None:
        self.command("fit --label", 2000)
        new, rows = self.songs(SIZES[-1], "new"), []
        for command in (["features"], ["predict", self.folder / "out2000/classifier"]):
            rows.append([f"`{command[0]}`"])
            for copies in (1, 4):
                out = self.folder / f"{command[0]}{copies}.parquet"
                peak = self.ours(*command, *[new] * copies, "--out", out).gigabytes
                rows[-1].append(f"{peak:.2f} GB")
        header = ["command", f"{SIZES[-1]:,} songs", "four times as many"]
        note = "Peak resident memory of the command and its workers together."
        publish("scale.md", "memory", [header, *rows], note)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", nargs=2, type=Path)
    parser.add_argument("--label", required=True)
    parser.add_argument("--only", nargs="+", choices=SECTIONS, default=SECTIONS)
    args = parser.parse_args()
    with TemporaryDirectory() as scratch:
        bench = Bench(*args.data, args.label, Path(scratch))
        for section in args.only:
            getattr(bench, section)()
