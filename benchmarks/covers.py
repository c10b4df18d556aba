"""Measure how many covers the groups of duplicates find, and whether they join different songs.

    python benchmarks/covers.py DATA... [--show N]

The grouping never sees titles, so they serve as evidence. Two songs of one title count as versions
if they share a tenth of their runs of three words, and as different songs if they share less.
Joined pairs whose titles differ may be retitled versions or mistakes. `--show` prints a seeded
sample of them, with the longest passage that they share, to be read.
"""

import argparse
import random
import re
from collections.abc import Iterator
from difflib import SequenceMatcher
from functools import cache
from itertools import combinations

import pandas as pd

from sfl_lyrics.corpus.duplicates import artist_key
from sfl_lyrics.corpus.load import load_lyrics


@cache
def words(text: str) -> list[str]:
    return re.findall(r"\w+", re.sub("['’]", "", text.lower()))


def similarity(one: str, other: str) -> float:
    """Return the exact Jaccard index of two texts' triples, without the package's own code."""
    a, b = ({tuple(w[i : i + 3]) for i in range(len(w) - 2)} for w in (words(one), words(other)))
    return len(a & b) / max(len(a | b), 1)


def plain_title(title: str) -> str:
    """Return `title` without case, punctuation, or an addition such as "(Live)"."""
    return artist_key(re.sub(r"\(.*?\)|\[.*?\]| - .*", "", title))


def pairs_with_one(column: pd.Series) -> Iterator[tuple[int, int]]:
    for rows in column.groupby(column).groups.values():
        yield from combinations(rows, 2)


def main() -> None:
    parser = argparse.ArgumentParser(description="Measure the groups of duplicates.")
    parser.add_argument("data", nargs="+")
    parser.add_argument("--show", type=int, default=0, help="print N joined pairs to be read")
    arguments = parser.parse_args()
    songs = load_lyrics(*arguments.data).query("status == 'ok'").dropna(subset="title")
    keys = songs["title"].map(plain_title)
    keys = keys[keys.str.contains(r"\D")]  # some sources give a page's number as the title
    text, group, key = (
        column.to_dict() for column in (songs["lyrics"], songs["duplicate_group"], keys)
    )
    namesakes = pd.DataFrame(
        [(similarity(text[a], text[b]), group[a] == group[b]) for a, b in pairs_with_one(keys)],
        columns=["similarity", "joined"],
    )
    bands = pd.cut(namesakes["similarity"], [0, 0.1, 0.2, 0.5, 1.01], right=False)
    table = namesakes.groupby(bands, observed=False)["joined"].agg(pairs="size", joined="sum")
    print(f"{len(keys):,} songs with titles. Pairs of one title:\n{table}")
    joined = list(pairs_with_one(songs["duplicate_group"][keys.index]))
    retitled = [(a, b) for a, b in joined if key[a] not in key[b] and key[b] not in key[a]]
    unlike = sum(similarity(text[a], text[b]) < 0.1 for a, b in retitled)
    print(f"\nJoined pairs: {len(joined):,}. With different titles: {len(retitled):,}.")
    print(f"With different titles and a similarity under 0.1: {unlike:,}.")
    for a, b in random.Random(0).sample(retitled, min(arguments.show, len(retitled))):
        matcher = SequenceMatcher(None, words(text[a]), words(text[b]), autojunk=False)
        start, _, size = matcher.find_longest_match()
        passage = " ".join(words(text[a])[start : start + size])
        print(f"{similarity(text[a], text[b]):.2f} {key[a]} | {key[b]} | {size}: {passage[:80]}")


if __name__ == "__main__":
    main()
