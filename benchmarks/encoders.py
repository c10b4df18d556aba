"""Our encoder beside sentence-transformers. Prints songs a second and cosines as JSON.

python -m benchmarks.encoders TEXTS.json RIVAL... [--avx2]

A rival is "stock" or one of our precisions. Cosines are against the first. With
--avx2 the libraries use no later instructions. That stands in for an older CPU, but keeps this
one's clock and caches.
"""

import json
import os
import subprocess
import sys
from collections.abc import Callable
from functools import partial
from pathlib import Path

import numpy as np
import torch
from sentence_transformers import SentenceTransformer

from benchmarks.timing import interleaved
from sfl_lyrics.embedding.encoder import Encoder
from sfl_lyrics.embedding.sentences import embed_in_steps

Embed = Callable[[list[str]], np.ndarray]
AVX2 = {
    "ATEN_CPU_CAPABILITY": "avx2",
    "ONEDNN_MAX_CPU_ISA": "AVX2",
    "MKL_ENABLE_INSTRUCTIONS": "AVX2",
}


def load(name: str) -> Embed:
    if name == "stock":
        return SentenceTransformer(Encoder.name).encode
    encoder = Encoder(precision=name).resolved()

    def embed(texts: list[str]) -> np.ndarray:
        steps = embed_in_steps(encoder, texts)
        found = {text: vector for step in steps for text, vector in zip(*step, strict=True)}
        return np.stack([found[text] for text in texts])

    return embed


def compare(texts: list[str], names: list[str]) -> dict[str, dict[str, float]]:
    rivals, vectors = {name: load(name) for name in names}, {}

    def run(name: str) -> None:
        vectors[name] = rivals[name](texts)

    def start_workers(name: str) -> None:  # if this many songs call for them
        rivals[name]([""] * len(texts))

    times = interleaved({name: partial(run, name) for name in names}, warm_up=start_workers)
    cosines = {name: (found * vectors[names[0]]).sum(axis=1) for name, found in vectors.items()}
    return {
        name: {"rate": len(texts) / times[name], "lowest": c.min(), "mean": c.mean()}
        for name, c in cosines.items()
    }


if __name__ == "__main__":
    file, *names = [word for word in sys.argv[1:] if word != "--avx2"]
    if "--avx2" in sys.argv:
        if not AVX2.items() <= os.environ.items():  # the libraries read these as they load
            sys.exit(subprocess.call([sys.executable, *sys.orig_argv[1:]], env=os.environ | AVX2))
        assert torch.backends.cpu.get_cpu_capability() == "AVX2"
    results = compare(json.loads(Path(file).read_text()), names)
    print(json.dumps(results, default=float))
