import os
import sys
from importlib import import_module
from pathlib import Path
from unittest.mock import Mock

import numpy as np
import pandas as pd
import platformdirs
import pytest

import sfl_lyrics
from sfl_lyrics.cli import main
from sfl_lyrics.embedding.store import EmbeddingCache
from sfl_lyrics.errors import InputError
from sfl_lyrics.storage.atomic import atomic_file
from sfl_lyrics.storage.cache import cached
from sfl_lyrics.storage.fingerprint import _versions, code_fingerprint, fingerprint, is_unchanged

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
    EmbeddingCache(fingerprint("encoder")).put(["song"], np.ones((1, 2), np.float32))
    mine = {folder / "stages" / "tour-2019.zip", folder / "embeddings" / "mine.sqlite"}
    for path in mine:
        path.write_text("mine")
    assert main(["cache"]) == main(["cache", "--clear"]) == 0
    assert capsys.readouterr().out.count("empty") == 2
    assert set(folder.glob("*/*")) == mine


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


@pytest.fixture
def package(tmp_path, monkeypatch):
    """A package of three modules, in which `outer` imports `inner`."""
    (root := tmp_path / "sfl_lyrics").mkdir()
    sources = {
        "inner": "VALUE = 1",
        "outer": "def stage():\n    from .inner import VALUE\n    return VALUE",
        "apart": "",
    }
    for name, source in sources.items():
        (root / f"{name}.py").write_text(source)
    monkeypatch.setattr(sfl_lyrics, "__file__", str(root / "__init__.py"))
    monkeypatch.setattr(sfl_lyrics, "__path__", [str(root), *sfl_lyrics.__path__])
    monkeypatch.setattr(sys, "dont_write_bytecode", True)
    yield root
    restart()


def restart():
    for name in ("sfl_lyrics.inner", "sfl_lyrics.outer"):
        sys.modules.pop(name, None)
        sfl_lyrics._LOADED.pop(name, None)


def test_edited_code_invalidates_only_what_imports_it(package):
    def keys(source):
        (package / "inner.py").write_text(source)
        return [code_fingerprint(f"sfl_lyrics.{name}") for name in ("outer", "apart")]

    first, commented, edited = map(keys, ["VALUE = 1", "VALUE = 1  # a comment", "VALUE = 2"])
    assert first == commented
    assert [a == b for a, b in zip(first, edited, strict=True)] == [False, True]


def test_old_code_in_a_kernel_never_fills_the_new_codes_entry(package, capsys):
    def result():
        return cached(import_module("sfl_lyrics.outer").stage)()

    assert result() == 1
    (package / "inner.py").write_text("VALUE = 2")
    assert result() == 1
    assert "Restart the kernel" in capsys.readouterr().err
    restart()
    assert result() == 2


def test_a_module_that_does_not_exist_is_an_error():
    with pytest.raises(ModuleNotFoundError, match="nosuch"):
        code_fingerprint("sfl_lyrics.nosuch")


def test_a_corpus_checksum_counts_as_code(package):
    keys = set()
    for checksum in "ab":
        (package / "corpus.sha256").write_text(checksum)
        keys.add(code_fingerprint("sfl_lyrics.outer"))
    assert len(keys) == 2


def test_the_keras_backend_is_in_the_key_and_a_loaded_one_comes_first(monkeypatch):
    monkeypatch.delitem(sys.modules, "keras", raising=False)
    for backend in ("torch", "jax", "torch"):
        monkeypatch.setenv("KERAS_BACKEND", backend)
        cached(stage)(1)
    assert CALLS == [1, 1]
    monkeypatch.setitem(sys.modules, "keras", Mock(**{"backend.backend.return_value": "numpy"}))
    cached(stage)(1)
    assert CALLS == [1, 1, 1]


def test_a_function_that_is_defined_again_is_computed_again():
    assert [cached(function)() for function in (lambda: 1, lambda: 2)] == [1, 2]


def test_a_locked_file_is_named_and_kept(tmp_path, monkeypatch):
    def locked(*_):
        raise PermissionError

    (path := tmp_path / "songs.csv").write_text("old")
    monkeypatch.setattr(Path, "replace", locked)
    with pytest.raises(InputError, match="open in another program"), atomic_file(path) as draft:
        draft.write_text("new")
    assert [file.read_text() for file in tmp_path.iterdir()] == ["old"]


def test_a_copy_of_a_library_later_on_the_path_is_not_taken_for_the_one_in_use(
    tmp_path, monkeypatch
):
    """Importing setuptools appends such copies to the path."""
    (copy := tmp_path / "platformdirs-0.1.dist-info").mkdir()
    (copy / "METADATA").write_text("Name: platformdirs\nVersion: 0.1\n")
    monkeypatch.setattr(sys, "path", [*sys.path, str(tmp_path)])
    assert _versions.__wrapped__()["platformdirs"] == platformdirs.__version__


@pytest.mark.parametrize(
    "stored", ["435949a5d89116eebfc0066816bcdde1", "6a371bfadd1ec89211cd92c02932df64"]
)
def test_files_are_known_by_the_hashes_that_format_1_gave_on_linux_and_on_windows(tmp_path, stored):
    files = [tmp_path / "B.txt", tmp_path / "a.txt"]
    for path, text in zip(files, ["two", "one"], strict=True):
        path.write_text(text)
    assert is_unchanged(stored, *files)
    files[0].write_text("too")
    assert not is_unchanged(stored, *files)
