import os
import shutil
import subprocess
import sys
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import sfl_lyrics
from sfl_lyrics.cli import main
from sfl_lyrics.errors import InputError
from sfl_lyrics.storage.atomic import atomic_file
from sfl_lyrics.storage.cache import cached
from sfl_lyrics.storage.fingerprint import fingerprint

CALLS = []


def stage(n):
    CALLS.append(n)
    return {"array": np.arange(n), "table": pd.DataFrame({"a": ["x", None]}), "plain": {"n": n}}


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    CALLS.clear()
    monkeypatch.setenv("SFL_LYRICS_CACHE", str(tmp_path / "mon caché"))
    return tmp_path / "mon caché"


def test_a_result_comes_back_whole():
    made, found = cached(stage)(3), cached(stage)(3)
    assert CALLS == [3]
    assert (found["array"].tolist(), found["plain"]) == ([0, 1, 2], {"n": 3})
    pd.testing.assert_frame_equal(found["table"], made["table"])


@pytest.mark.parametrize(
    "damage",
    [lambda b: b"", lambda b: b[:300], lambda b: b[:-5], lambda b: b[:200] + b"?" + b[201:]],
)
def test_damage_is_recomputed(folder, damage):
    cached(stage)(100)
    (path,) = (folder / "stages").iterdir()
    path.write_bytes(damage(path.read_bytes()))
    assert cached(stage)(100)["array"].tolist() == list(range(100))
    cached(stage)(100)  # the entry was mended
    assert CALLS == [100, 100]


def test_an_unusable_cache_costs_only_time(folder, capsys):
    folder.write_text("a file in the way")
    assert [cached(stage)(2)["plain"] for _ in range(2)] == [{"n": 2}] * 2
    assert capsys.readouterr().err.count("Set SFL_LYRICS_CACHE") == 1


def test_clearing_leaves_other_files(folder, capsys):
    cached(stage)(2)
    (folder / "stages" / "mine.txt").write_text("mine")
    assert main(["cache"]) == main(["cache", "--clear"]) == 0
    assert capsys.readouterr().out.count("empty") == 3
    assert [path.name for path in (folder / "stages").iterdir()] == ["mine.txt"]


def test_different_values_have_different_fingerprints():
    long = np.zeros(5000)
    changed = np.where(np.arange(5000) == 2500, 1.0, 0)
    values = [
        1,
        1.0,
        "1",
        [1],
        ["a", "b"],
        ["ab"],
        [["a"], "b"],
        long,
        changed,
        long.reshape(2, -1),
    ]
    values += [pd.Series(long), pd.Series(changed), pd.DataFrame({"a": long}), {"a": long}]
    assert len({fingerprint(value) for value in values}) == len(values)


def test_a_file_is_known_by_its_contents_and_not_its_date(tmp_path):
    (path := tmp_path / "songs.csv").write_text("one")
    before, stat = fingerprint(tmp_path), path.stat()
    path.write_text("two")
    os.utime(path, ns=(stat.st_atime_ns, stat.st_mtime_ns))
    assert fingerprint(tmp_path) != before


@pytest.mark.parametrize(("name", "counts"), [("...And Home.txt", True), (".DS_Store", False)])
def test_a_folder_is_known_by_the_files_that_are_read(tmp_path, name, counts):
    before = fingerprint(tmp_path)
    (tmp_path / name).write_text("row")
    assert (fingerprint(tmp_path) != before) == counts


def test_edited_code_invalidates_only_what_imports_it(tmp_path):
    shutil.copytree(Path(sfl_lyrics.__file__).parent, tmp_path / "sfl_lyrics")
    script = """from sfl_lyrics.storage.fingerprint import code_fingerprint as f
print(f("sfl_lyrics.experiments.songs"), f("sfl_lyrics.clustering.reduce"))"""

    def keys(addition):
        with (tmp_path / "sfl_lyrics/features/words.py").open("a") as file:
            file.write(addition)
        return subprocess.check_output([sys.executable, "-c", script], cwd=tmp_path).split()

    first, commented, edited = keys(""), keys("\n# a comment\n"), keys("\nLIMIT = 3\n")
    assert first == commented
    assert [a == b for a, b in zip(first, edited, strict=True)] == [False, True]


def test_a_locked_file_is_named_and_kept(tmp_path, monkeypatch):
    def locked(*_):
        raise PermissionError

    (path := tmp_path / "songs.csv").write_text("old")
    monkeypatch.setattr(Path, "replace", locked)
    with pytest.raises(InputError, match="open in another program"), atomic_file(path) as draft:
        draft.write_text("new")
    assert [file.read_text() for file in tmp_path.iterdir()] == ["old"]
