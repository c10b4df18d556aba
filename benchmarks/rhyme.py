"""Score `rhyme_scheme` on annotated verse.

    python benchmarks/rhyme.py STANZAS.parquet

STANZAS has the columns `poet`, `scheme` ("a b a b") and `stanza`, as taken from the Chicago Rhyming
Poetry Corpus of Morgan Sonderegger and Sravana Reddy. SONGS has `lyrics` and `source`.
"""

import argparse
from itertools import combinations
from random import Random

import pandas as pd

from sfl_lyrics.features.rhyme.schemes import rhyme_scheme

DEVELOPMENT_POETS = ["byron", "swift", "brooke"]


def rhyming_pairs(scheme: list[int] | list[str]) -> set[tuple[int, int]]:
    return {(i, j) for i, j in combinations(range(len(scheme)), 2) if scheme[i] == scheme[j]}


def chance_rate(stanzas: pd.DataFrame, trials: int = 5000) -> float:
    """Return the share of lines that get a partner in stanzas of six random lines."""
    lines = [line for stanza in stanzas["stanza"] for line in stanza.splitlines()]
    random = Random(0)
    schemes = [rhyme_scheme("\n".join(random.sample(lines, 6))) for _ in range(trials)]
    return sum(scheme.count(group) > 1 for scheme in schemes for group in scheme) / (6 * trials)


def score(stanzas: pd.DataFrame) -> dict[str, float]:
    """Return precision, recall and F1 over all pairs of lines within a stanza."""
    agreed = found = annotated = 0
    for scheme, stanza in zip(stanzas["scheme"], stanzas["stanza"], strict=True):
        truth, guess = rhyming_pairs(scheme.split()), rhyming_pairs(rhyme_scheme(stanza))
        agreed += len(truth & guess)
        found += len(guess)
        annotated += len(truth)
    return {
        "stanzas": len(stanzas),
        "precision": agreed / found,
        "recall": agreed / annotated,
        "f1": 2 * agreed / (found + annotated),
        "random_lines": chance_rate(stanzas),
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("stanzas")
    arguments = parser.parse_args()
    stanzas = pd.read_parquet(arguments.stanzas)
    seen = stanzas["poet"].isin(DEVELOPMENT_POETS)
    parts = {"development": stanzas[seen], "held out": stanzas[~seen], "all": stanzas}
    scores = {name: score(part) for name, part in parts.items() if len(part)}
    print(pd.DataFrame.from_dict(scores, orient="index").round(3).to_string())


if __name__ == "__main__":
    main()
