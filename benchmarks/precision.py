"""How far each precision moves the embeddings from those in float32, on a sample of songs.

python -m benchmarks.precision [DATA...]
"""

import sys

import numpy as np
from sklearn.neighbors import kneighbors_graph

from benchmarks.timing import publish
from sfl_lyrics import embed, load_lyrics

SONGS, NEIGHBOURS = 500, 10


def main(data: list[str]) -> None:
    songs = load_lyrics(*data).query("status == 'ok'")
    lyrics = songs["lyrics"].drop_duplicates().sample(frac=1, random_state=0).head(SONGS)
    exact = embed(lyrics, precision="float32")
    nearest = kneighbors_graph(exact, NEIGHBOURS)
    rows = [["precision", "mean cosine with float32", "lowest", "nearest neighbours kept"]]
    for precision in ("bfloat16", "int8"):
        vectors = embed(lyrics, precision=precision)
        cosines = np.sum(vectors * exact, axis=1)
        kept = kneighbors_graph(vectors, NEIGHBOURS).multiply(nearest).sum() / nearest.sum()
        rows.append([precision, f"{cosines.mean():.5f}", f"{cosines.min():.5f}", f"{kept:.1%}"])
    note = (
        f"From `python -m benchmarks.precision {' '.join(data)}`: {len(lyrics)} random songs, "
        f"and each one's {NEIGHBOURS} nearest among them."
    )
    publish("encoders.md", "precision", rows, note)


if __name__ == "__main__":
    main(sys.argv[1:] or ["reference"])
