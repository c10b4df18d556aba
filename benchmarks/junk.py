"""Measure the scraper junk in a corpus before and after cleaning.

    python benchmarks/junk.py DATA... [--show N] [--seed N]

The detectors share nothing with the cleaner and are looser than its rules, so they also catch some
real lyrics: "after" is an upper bound. `--show` prints a seeded sample of the removed passages, to
be read through. The exit status is 1 if any kind is left in 0.1% of the rows or more.
"""

import argparse
import random
import re
import sys
from collections.abc import Callable
from difflib import SequenceMatcher
from itertools import accumulate

import pandas as pd

from sfl_lyrics.corpus.cleaning.clean import clean_lyrics
from sfl_lyrics.corpus.load import load_lyrics, read_chunks, summarise

LIMIT = 0.001
DETECTORS = {
    "contributor count, translations": r"(?i)\d\s*contributor|\A.*translations",
    "title and 'Lyrics'": r"\A.*Lyrics",
    "'Embed'": r"Embed|(?i:embed\W*\Z)|URLCopy",
    "'You might also like'": r"(?i)might\s*also\s*like",
    "ticket advert": r"(?i)get\s*tickets|as low as \$",
    "square brackets": r"[\[\]]",
    "label without square brackets": r"(?im)^\W*(?:chorus|verse|intro|outro|refr[aã]o)\b.{0,12}$",
    "unusual space": r"[^\S \n\r\t]|\u200b",
    "Cyrillic inside a Latin word": r"[A-Za-z][\u0400-\u04ff]|[\u0400-\u04ff][A-Za-z]",
    "notice in place of lyrics": r"(?i)yet to be (?:rele|transc)|check back|is an instrumental"
    r"|not licensed",
    "other sites' headers and footers": r"(?i)typed by|azlyrics|submit corrections|writer\(s\)",
    "HTML": r"&#?\w+;|</\w+>|<br",
    "time stamp": r"[\[<]\d+:\d\d",
}
NAMES = """Albanian sq Bosnian bs Bulgarian bg Catalan ca Croatian hr Danish da Dutch nl English en
Estonian et Finnish fi French fr German de Greek el Hebrew he Hungarian hu Icelandic is Italian it
Macedonian mk Norwegian no Polish pl Portuguese pt Romanian ro Russian ru Serbian sr Slovak sk
Slovene sl Spanish es Swedish sv Turkish tr"""
CODES = dict(re.findall(r"(\w+) (\w+)", NAMES))
FLATTENINGS: dict[str, Callable[[str], str]] = {
    "full stops": lambda text: text.replace("\n", ". "),
    "capitals": lambda text: " ".join(text.split()),
    "commas, lower case": lambda text: re.sub("\n+", ", ", text.lower()),
}


def junk_shares(texts: list[str]) -> pd.Series:
    """Return the share of `texts` in which each detector finds something."""
    patterns = {kind: re.compile(pattern) for kind, pattern in DETECTORS.items()}
    counts = {kind: sum(map(bool, map(found.search, texts))) for kind, found in patterns.items()}
    return pd.Series(counts) / len(texts)


def removed_passages(raw: str, cleaned: str) -> list[str]:
    """Return the runs of words in `raw` that `cleaned` lacks, each with what took its place."""
    before, after = (re.findall(r"\w+", text) for text in (raw, cleaned))
    if before == after:
        return []
    edits = SequenceMatcher(None, before, after, autojunk=False).get_opcodes()
    return [
        " ".join([*before[i:j], *["->"] * (m > k), *after[k:m]])
        for edit, i, j, k, m in edits
        if edit in ("delete", "replace")
    ]


def line_ends(text: str) -> set[int]:
    """Return the number of words before each line break."""
    return set(list(accumulate(len(line.split()) for line in text.split("\n") if line))[:-1])


def line_recovery(texts: list[str]) -> pd.DataFrame:
    """Flatten songs as published data sets do, and score the line breaks that cleaning restores."""
    scores = {}
    for name, flatten in FLATTENINGS.items():
        pairs = [(line_ends(text), line_ends(clean_lyrics(flatten(text)))) for text in texts]
        right = sum(len(true & found) for true, found in pairs)
        scores[name] = {
            "precision": right / max(sum(len(found) for _, found in pairs), 1),
            "recall": right / max(sum(len(true) for true, _ in pairs), 1),
        }
    return pd.DataFrame(scores).T


def language_agreement(songs: pd.DataFrame) -> str:
    """Compare with the column `language`, which holds codes or, as in Eurovision, English names."""
    main_language = songs["language"].str.replace(r" \(.*", "", regex=True)
    codes = main_language.where(main_language.str.islower(), main_language.map(CODES))
    known = (songs["status"] == "ok") & codes.notna()
    agreement = (codes == songs["detected_language"])[known].mean()
    return (
        f"The detected language is that of the column in {agreement:.2%} of {known.sum():,} songs"
    )


def main() -> int:
    parser = argparse.ArgumentParser(description="Measure junk before and after cleaning.")
    parser.add_argument("data", nargs="+")
    parser.add_argument("--show", type=int, default=0, help="print what was cut from N songs")
    parser.add_argument("--seed", type=int, default=0, help="which songs to show")
    arguments = parser.parse_args()
    raw = [text for chunk in read_chunks(*arguments.data) for text in chunk["lyrics"]]
    songs = load_lyrics(*arguments.data)
    cleaned = songs["lyrics"].tolist()
    shares = pd.DataFrame({"before": junk_shares(raw), "after": junk_shares(cleaned)})
    print(summarise(songs), shares.to_string(float_format="{:.3%}".format), sep="\n\n")
    again = load_lyrics(cleaned)["lyrics"]
    print(f"\nChanged by a second cleaning: {(again != songs['lyrics']).sum()} rows")
    english = songs["lyrics"][songs["detected_language"] == "en"].tolist()
    lined = [text for text in english if text.count("\n") > 8]
    sample = random.Random(0).sample(lined, min(2000, len(lined)))
    print(
        f"\nLine breaks restored in {len(sample)} English songs:\n{line_recovery(sample).round(2)}"
    )
    if "language" in songs:
        print(f"\n{language_agreement(songs)}")
    shown = random.Random(arguments.seed).sample(range(len(raw)), min(arguments.show, len(raw)))
    for row in shown:
        if passages := removed_passages(raw[row], cleaned[row]):
            print(row, " | ".join(passage[:120] for passage in passages))
    return int((shares["after"] >= LIMIT).any())


if __name__ == "__main__":
    sys.exit(main())
