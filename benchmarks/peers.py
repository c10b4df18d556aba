"""What people usually run in place of the catalogue tools, as plain scripts on default settings.

    python -m benchmarks.peers JOB SONGS.parquet FOLDER

The peers read the raw lyrics and clean nothing. Encoding 25,000 songs takes sentence-transformers a
quarter of an hour, so it encodes a sample, and the script prints the seconds that the rest would
take. The later steps get FOLDER/SONGS.npy, which holds vectors of the same width for every song.
"""

import sys
import time
from pathlib import Path

import joblib
import numpy as np
import pandas as pd

ENCODER, SAMPLE = "sentence-transformers/all-MiniLM-L6-v2", 384


def encode_sample(lyrics: list[str]) -> float:
    """Encode some of `lyrics`, and return the seconds that the others would take."""
    from sentence_transformers import SentenceTransformer

    model = SentenceTransformer(ENCODER)
    if len(lyrics) <= SAMPLE + 32:
        model.encode(lyrics)
        return 0.0
    model.encode(lyrics[:32])  # the first batch is slower
    # It sorts its input by length, so whole batches of that order are padded as in a full run.
    ordered = sorted(lyrics, key=len)
    starts = np.linspace(0, len(ordered) - 32, 2 * (SAMPLE // 32) + 1)[1::2].astype(int)
    start = time.perf_counter()
    for first in starts:
        model.encode(ordered[first : first + 32])
    return (time.perf_counter() - start) / SAMPLE * (len(lyrics) - SAMPLE - 32)


def main(job: str, path: Path, folder: Path) -> float:
    songs = pd.read_parquet(path)
    lyrics, family = songs["lyrics"].fillna("").tolist(), job.partition("-")[0]
    inputs, rest = lyrics, 0.0
    if family != "tfidf":
        inputs, rest = np.load(folder / f"{path.stem}.npy"), encode_sample(lyrics)
    if job == "bertopic":
        from bertopic import BERTopic

        topics = BERTopic()
        topics.fit(lyrics, inputs)
        figure = topics.visualize_documents(lyrics, embeddings=inputs, hide_document_hover=True)
        figure.write_html(folder / "topics.html")
    elif job.endswith("-fit"):
        from sklearn.feature_extraction.text import TfidfVectorizer
        from sklearn.linear_model import LogisticRegression
        from sklearn.pipeline import make_pipeline

        steps = [TfidfVectorizer()] if family == "tfidf" else []
        model = make_pipeline(*steps, LogisticRegression()).fit(inputs, songs["label"])
        joblib.dump(model, folder / family)
    else:
        probabilities = joblib.load(folder / family).predict_proba(inputs)
        pd.DataFrame(probabilities).to_csv(folder / "peer.csv")
    return rest


if __name__ == "__main__":
    print(main(sys.argv[1], Path(sys.argv[2]), Path(sys.argv[3])))
