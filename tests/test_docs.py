"""The README's and the manual's links, commands and snippets."""

import json
import os
import re
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import pandas as pd
import pytest

import sfl_lyrics
from sfl_lyrics.cli import build_parser
from sfl_lyrics.corpus.demo import demo_corpus

ROOT = Path(__file__).parents[1]
PAGES = sorted([*ROOT.glob("*.md"), *ROOT.glob("docs/*.md"), *ROOT.glob("paper/results/*.md")])


def blocks(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```", page.read_text(), re.M | re.S)


def pages_with(language):
    return [pytest.param(page, id=page.name) for page in PAGES if blocks(page, language)]


def test_links_and_named_files_exist():
    for page in [*PAGES, *(p for p in ROOT.glob("nbs/**/*.ipynb") if "checkpoint" not in p.name)]:
        text = page.read_text()
        if page.suffix == ".ipynb":
            prose = [cell for cell in json.loads(text)["cells"] if cell["cell_type"] == "markdown"]
            text = "\n".join("".join(cell["source"]) for cell in prose)
        for link in re.findall(r"\]\((?!http)([\w./-]+)[#)]", text):
            assert (page.parent / link).exists(), (page, link)
        for name in re.findall(r"`((?:nbs|tests|benchmarks|paper|docs)/[\w/-]+\.\w+)", text):
            assert (ROOT / name).exists(), (page, name)


@pytest.mark.parametrize("page", pages_with("sh"))
def test_commands_parse(page):
    lines = "".join(blocks(page, "sh")).replace("\\\n", "").splitlines()
    for line in lines:
        if line.startswith("sfl-lyrics "):
            words = shlex.split(line, comments=True)
            assert build_parser().parse_args(words[1:]).command == words[1]
        elif line.startswith("make "):
            assert f"\n{line.split()[1]}:" in (ROOT / "Makefile").read_text()


@pytest.fixture
def users_files(tmp_path, monkeypatch):
    """Every file that the pages speak of, made from synthetic songs."""
    monkeypatch.chdir(tmp_path)
    songs = demo_corpus(300).rename(columns={"theme": "genre"})
    songs = songs.assign(era=(songs.popularity > 50).map({True: "new", False: "old"}), year=2000)
    for name in ("songs.csv", "songs.csv.gz", "new.csv"):
        songs.to_csv(name, index=False)
    songs.to_parquet("songs.parquet")
    for folder in ("my_lyrics", "lyrics"):
        Path(folder).mkdir()
        Path(folder, "a1.txt").write_text(songs.lyrics[0])
    tables = {
        "lyrics-data.csv": {"ALink": "/a/", "SName": "One", "Lyric": songs.lyrics[0]},
        "artists-data.csv": {"Artist": "Artist 1", "Popularity": 3.5, "Link": "/a/"},
        "id_information.csv": {"id": "a1", "artist": "Artist 1", "song": "One"},
        "id_metadata.csv": {"id": "a1", "popularity": 12},
    }
    for name, row in tables.items():
        pd.DataFrame([row]).to_csv(name, index=False)
    shutil.copytree(ROOT / "paper", "paper", ignore=shutil.ignore_patterns("results"))


@pytest.mark.parametrize("page", pages_with("python"))
def test_snippets_run(page, users_files):
    names = {}
    for block in blocks(page, "python"):
        exec(block, names)
    assert any(getattr(v, "__module__", "").startswith("sfl_lyrics") for v in names.values())


@pytest.mark.slow
@pytest.mark.parametrize("page", pages_with("sh"))
def test_commands_run(page, users_files):
    """Run each block, but for those that install, download, serve or time something."""
    environment = os.environ | {"PATH": f"{Path(sys.executable).parent}:{os.environ['PATH']}"}
    for block in blocks(page, "sh"):
        if not re.search(r"\b(make|pip|dask|benchmarks|billboard)\b", block):
            done = subprocess.run(["bash", "-ec", block], env=environment, capture_output=True)
            assert done.returncode == 0, (block, done.stderr[-1000:])


def test_one_page_lists_every_command_and_option():
    page, parser = (ROOT / "docs/commands.md").read_text(), build_parser()
    commands = next(a.choices for a in parser._actions if isinstance(a.choices, dict))
    assert all(f"| `{name}" in page for name in commands)
    helps = "".join(each.format_help() for each in [parser, *commands.values()])
    assert set(re.findall(r"--[a-z][\w-]+", page)) == set(re.findall(r"--[a-z][\w-]+", helps))


def test_one_page_lists_every_public_name():
    page = (ROOT / "docs/python.md").read_text()
    assert set(re.findall(r"^\| \[?`(\w+)[`(]", page, re.M)) == set(sfl_lyrics.__all__)
