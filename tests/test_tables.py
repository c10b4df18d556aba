import csv
import errno

import numpy as np
import pandas as pd
import pytest

from sfl_lyrics.errors import InputError
from sfl_lyrics.storage.tables import array_writer, write_chunks

READERS = {
    "csv": pd.read_csv,
    "tsv": lambda path: pd.read_csv(path, sep="\t"),
    "parquet": pd.read_parquet,
    "jsonl": lambda path: pd.read_json(path, lines=True, precise_float=True),
}
FORMULAS = ["=1+1", "+cmd", "-2+3", "@SUM(A1)", "\tx", " =1", "-1\n+2"]


@pytest.mark.parametrize("suffix", READERS)
def test_chunks_make_one_table_though_the_first_has_no_titles(tmp_path, suffix):
    titles = ['a,"b";\tc\rd\ne', "사랑"]
    chunks = [
        pd.DataFrame({"row": [0], "title": [None], "p, x": [np.nan]}),
        pd.DataFrame({"row": [1, 2], "title": titles, "p, x": [1 / 3, -0.5]}),
    ]
    path = tmp_path / f"out.{suffix}"
    assert write_chunks([*chunks, chunks[1].head(0)], path) == 3
    expected = pd.DataFrame(
        {"row": range(3), "title": [None, *titles], "p, x": [None, 1 / 3, -0.5]}
    )
    pd.testing.assert_frame_equal(READERS[suffix](path), expected, check_exact=True)


@pytest.mark.parametrize("dtype", [object, "str", "category"])
def test_formulas_are_text_in_a_spreadsheet(tmp_path, dtype):
    write_chunks([pd.DataFrame({"=name": [*FORMULAS, "-7"]}, dtype=dtype)], tmp_path / "out.csv")
    with (tmp_path / "out.csv").open(newline="") as file:
        cells = [cell for (cell,) in csv.reader(file)]
    assert cells == ["'=name", *(f"'{formula}" for formula in FORMULAS), "-7"]


@pytest.mark.parametrize("suffix", ["parquet", "jsonl"])
def test_other_formats_keep_text_exactly(tmp_path, suffix):
    write_chunks([pd.DataFrame({"title": FORMULAS})], tmp_path / f"out.{suffix}")
    assert READERS[suffix](tmp_path / f"out.{suffix}")["title"].tolist() == FORMULAS


@pytest.mark.parametrize(
    ("fault", "seen"),
    [(KeyboardInterrupt(), KeyboardInterrupt), (OSError(errno.ENOSPC, "Disk full"), InputError)],
)
def test_a_failure_leaves_the_old_file(tmp_path, fault, seen):
    def chunks():
        yield pd.DataFrame({"row": [0]})
        raise fault

    (path := tmp_path / "out.csv").write_text("old")
    with pytest.raises(seen):
        write_chunks(chunks(), path)
    assert [file.read_text() for file in tmp_path.iterdir()] == ["old"]


def test_an_unknown_format_is_refused_before_any_work(tmp_path):
    with pytest.raises(InputError, match=r"\.parquet"):
        write_chunks(map(pytest.fail, ["a chunk was asked for"]), tmp_path / "out.doc")


def test_chunks_must_have_the_same_columns(tmp_path):
    with pytest.raises(ValueError, match="columns"):
        write_chunks([pd.DataFrame({"a": [1]}), pd.DataFrame({"b": [1]})], tmp_path / "out.csv")


@pytest.mark.parametrize("sizes", [[0], [3, 0, 100_000, 1]])
def test_blocks_make_one_array(tmp_path, sizes):
    blocks = [np.random.default_rng(size).random((size, 3), np.float32) for size in sizes]
    with array_writer(tmp_path / "out.npy") as append:
        for block in blocks:
            append(np.asfortranarray(block))
    assert np.array_equal(np.load(tmp_path / "out.npy"), np.concatenate(blocks))
