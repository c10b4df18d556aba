"""Time the paper's run and its encoder beside their peers, and write those tables of docs/speed.md.

    python -m benchmarks.paper_speed DATA [--only SECTION...]

Run nothing else meanwhile.
"""

import argparse
import json
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

from benchmarks.timing import CLI, HEADER, process, publish, shown, versus
from sfl_lyrics.embedding.encoder import Encoder
from sfl_lyrics.experiments.songs import read_songs

EMBED = """import sys, numpy, sfl_lyrics
songs = sfl_lyrics.load_lyrics(sys.argv[1]).query("status == 'ok'")
numpy.save(sys.argv[2], sfl_lyrics.embed(songs.lyrics))"""


def stages(times: dict[str, float]) -> str:
    return ", ".join(f"`{name}` {took:.0f}" for name, took in times.items() if took >= 1)


def whole(data: str, folder: Path) -> None:
    cache, out, vectors = {"SFL_LYRICS_CACHE": folder / "cache"}, folder / "out", folder / "e.npy"
    ours = process(CLI, "run", data, "--out", out, **cache)
    parts = json.loads((out / "manifest.json").read_text())["stage_seconds"]
    process(sys.executable, "-c", EMBED, data, vectors, **cache)
    peer = process(sys.executable, "-m", "benchmarks.stock", folder / "stock", data, vectors)
    peer_parts = json.loads(peer.output)
    theirs = peer.seconds + peer_parts.pop("unsampled")
    rows = [versus("`run`, with nothing cached", ours.seconds, "the stock libraries", theirs)]
    changes = {
        "nothing changed": [],
        "`metrics.ece_bins` changed": ["--set", "metrics.ece_bins=15"],
    }
    for what, options in changes.items():
        took = process(CLI, "run", data, "--out", out, *options, **cache).seconds
        rows.append([f"again, with {what}", shown(took), "", "", ""])
    note = f"{len(np.load(vectors)):,} songs; one run each. Our peak memory was "
    note += f"{ours.gigabytes:.1f} GB. Seconds by stage, ours: {stages(parts)}. "
    publish("speed.md", "whole", [HEADER, *rows], f"{note}The peer's: {stages(peer_parts)}.")


def encoder(data: str, folder: Path) -> None:
    lyrics = read_songs([data], {})["songs"].lyrics.sample(160, random_state=0).tolist()
    (texts := folder / "texts.json").write_text(json.dumps(lyrics))
    rows = [["instructions", "precision", "songs a second", "the peer's", "lowest cosine"]]
    for name, rivals in {"all": ["auto", "int8"], "AVX2 only": ["auto", "--avx2"]}.items():
        done = process(sys.executable, "-m", "benchmarks.encoders", texts, "stock", *rivals)
        found = json.loads(done.output)
        peer = f"{found.pop('stock')['rate']:.0f}"
        for precision, own in found.items():
            rows.append(
                [name, f"`{precision}`", f"{own['rate']:.0f}", peer, f"{own['lowest']:.4f}"]
            )
    note = f"`{Encoder.name}` on {len(lyrics)} songs; medians of three rounds, with models loaded."
    publish("speed.md", "encoder", rows, note)


SECTIONS = {"whole": whole, "encoder": encoder}

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data")
    parser.add_argument("--only", nargs="+", choices=SECTIONS, default=SECTIONS)
    args = parser.parse_args()
    with TemporaryDirectory() as scratch:
        for section in args.only:
            SECTIONS[section](args.data, Path(scratch))
