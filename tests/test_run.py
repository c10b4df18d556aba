"""`sfl-lyrics run` and plain papermill, end to end on a few hundred synthetic songs."""

import json
import os
import shutil
import signal
import subprocess
import sysconfig
from pathlib import Path

import nbformat
import numpy as np
import pandas as pd
import psutil
import pytest
from pypdf import PdfReader
from sklearn import metrics

from sfl_lyrics import InputError
from sfl_lyrics.cli import main
from sfl_lyrics.commands.outputs import check_replaceable, publish, read_manifest, result_files
from sfl_lyrics.commands.paper import Paper
from sfl_lyrics.corpus.demo import demo_corpus
from sfl_lyrics.corpus.load import load_lyrics
from sfl_lyrics.reporting.report import study_facts, write_pdf
from sfl_lyrics.settings import project_file

BIN = Path(sysconfig.get_path("scripts"))
NAME = "canções #1 $x_$ [b].csv" if os.name == "nt" else "canções #1 $x_$ <b>.csv"


@pytest.fixture(scope="module")
def data(tmp_path_factory):
    songs = demo_corpus(300)
    songs.loc[::2, "popularity"] = None
    songs.loc[5, "lyrics"] = "[Instrumental]"
    path = tmp_path_factory.mktemp("my songs") / NAME
    pd.concat([songs, songs.iloc[[0] * 40]]).to_csv(path, index=False)
    return path


@pytest.fixture(scope="module")
def finished(data):
    assert main(["run", str(data), "--out", str(data.parent / "résultat {1}")]) == 0
    return data.parent / "résultat {1}"


@pytest.fixture
def out(finished, tmp_path):
    return shutil.copytree(finished, tmp_path / "out")


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def text_of(folder):
    pages = PdfReader(folder / "report.pdf").pages
    return " ".join(" ".join(page.extract_text() for page in pages).split())


def test_every_output_is_written(finished):
    numbers = ["1a", "1b", "2", "3", "4", "5a", "5b"]
    figures = [f"figures/figure{n}.{kind}" for n in numbers for kind in ("png", "pdf")]
    tables = [f"tables/table1.{kind}" for kind in ("csv", "md", "tex")]
    manifest = json.loads((finished / "manifest.json").read_text())
    executed = ["notebooks/run.ipynb", "notebooks/table1.ipynb"]
    assert {*figures, *tables, *executed, "report.pdf"} < set(manifest["files"])
    assert all((finished / name).stat().st_size for name in manifest["files"])
    assert len(manifest["encoder"]["revision"]) == 40
    assert {"embed", "reduce", "cluster", "forest_results"} < set(manifest["stage_seconds"])


def test_table_1_follows_from_the_predictions(finished):
    test = pd.read_csv(finished / "predictions.csv")
    table = pd.read_csv(finished / "tables/table1.csv", index_col="model")
    assert list(table.index) == ["sfl", "rf_concatenated", "rf_lyrics_only", "rf_auxiliary_only"]
    for model, row in table.iterrows():
        y, p = test.target, test[model]
        gaps = (y - p).groupby(np.minimum((p * 10).astype(int), 9)).sum()
        assert row.to_dict() == pytest.approx(
            {
                "accuracy": metrics.accuracy_score(y, p > 0.5),
                "macro_f1": metrics.f1_score(y, p > 0.5, average="macro"),
                "mcc": metrics.matthews_corrcoef(y, p > 0.5),
                "brier": metrics.brier_score_loss(y, p),
                "log_loss": metrics.log_loss(y, p),
                "ece": gaps.abs().sum() / len(y),
            }
        )


def test_rows_point_into_the_input_and_copies_stay_together(finished):
    rows = set(pd.read_csv(finished / "predictions.csv").row)
    assert 5 not in rows
    assert len(rows & {0, *range(300, 340)}) in (0, 41)


def test_the_report_keeps_names_as_text_and_owns_up_to_gaps(finished):
    text = text_of(finished)
    for phrase in (NAME, "Popularity is missing for", "Reported by the paper", "(rule "):
        assert phrase in text
    assert r"\#1 \$x\_\$" in (finished / "tables/table1.tex").read_text()


def test_a_single_notebook_computes_the_same_table_from_the_same_cache(data, finished, tmp_path):
    stages = Path(os.environ["SFL_LYRICS_CACHE"], "stages")
    before = set(stages.iterdir())
    Paper(data, tmp_path, None, None, []).table1()
    assert {path.name.split("-")[0] for path in set(stages.iterdir()) - before} <= {
        "network_results"  # run.ipynb always trains its model in view
    }
    for name in ("tables/table1.csv", "predictions.csv"):
        assert (tmp_path / name).read_text() == (finished / name).read_text()


def test_the_results_follow_the_features_and_the_network(data, finished, tmp_path):
    names = "popularity,rhyme_density,lexical_diversity,pronoun_ratio,couplet_rhyme"
    paper = Paper(data, tmp_path, None, None, ["study.fusion=film", f"study.features={names}"])
    paper.report()
    table, text = pd.read_csv(tmp_path / "tables/table1.csv"), text_of(tmp_path)
    assert table.model[0] == "film"
    assert f"FiLM: {2 * 6 * 384 + 385:,} weights" in text  # Figure 2's title
    assert "Couplet rhyme" in PdfReader(tmp_path / "figures/figure3.pdf").pages[0].extract_text()
    assert "couplet rhyme" in (tmp_path / "tables/table1.md").read_text()
    assert "four" not in text.replace("four lines", "")
    assert "sigmoid(side" not in text
    assert "sigmoid(side" in text_of(finished)


@pytest.mark.parametrize(
    ("setting", "meant"), [("fusion=flim", "film"), ("features=rhyme_densty", "rhyme_density")]
)
def test_a_mistyped_network_or_feature_gets_the_right_name(data, tmp_path, setting, meant):
    with pytest.raises(InputError, match=f"'{meant}'"):
        Paper(data, tmp_path, None, None, f"study.{setting}").table1()


def test_a_report_on_the_fallback_says_so_first_and_credits_a_named_corpus(data, tmp_path):
    paper = Paper(data, tmp_path, None, None, "hdbscan.min_cluster_floor=200")
    paper.report()
    text = text_of(tmp_path)
    assert (
        text.index("no steady dominant cluster")
        < text.index("our fallback")
        < text.index("This report")
    )
    assert "not the paper's target" in (tmp_path / "tables/table1.md").read_text()
    assert pd.read_csv(tmp_path / "tables/recurring_clusters.csv").words.isna().all()  # all noise
    paper.study.data = ["eurovision"]
    write_pdf("run", study_facts(paper.study), tmp_path)
    assert "Alexiasonic" in text_of(tmp_path)


def test_a_claimed_folder_keeps_a_users_file_and_can_be_claimed_after_an_interruption(
    data, tmp_path
):
    for _ in range(2):
        paper = Paper(data, tmp_path, None, None, [])
        paper.claim_folder()
        paper.table1()
    (tmp_path / "report.pdf").write_text("mine")
    with pytest.raises(InputError, match=r"report\.pdf"):
        paper.claim_folder()


def test_nothing_runs_when_nothing_has_changed(data, out, capsys):
    before = contents(out)
    assert main(["run", str(data), "--out", str(out)]) == 0
    assert "Nothing has changed" in capsys.readouterr().err
    assert contents(out) == before


def test_a_changed_setting_redoes_only_what_depends_on_it(data, out):
    stages = Path(os.environ["SFL_LYRICS_CACHE"], "stages")
    before, table = set(stages.iterdir()), pd.read_csv(out / "tables/table1.csv")
    (out / "notes.txt").write_text("mine")
    assert main(["run", str(data), "--out", str(out), "--set", "metrics.ece_bins=3"]) == 0
    assert [path.name.split("-")[0] for path in set(stages.iterdir()) - before] == ["paper_figure"]
    again = pd.read_csv(out / "tables/table1.csv")
    assert again.log_loss.equals(table.log_loss)
    assert not again.ece.equals(table.ece)
    assert (out / "notes.txt").read_text() == "mine"


@pytest.mark.parametrize("name", ["report.pdf", "figures/mine.png", "manifest.json"])
def test_a_users_file_is_never_replaced(data, out, capsys, name):
    (out / name).write_text("mine")
    before = contents(out)
    assert main(["run", str(data), "--out", str(out), "--seed", "1"]) == 2
    assert "choose another --out" in capsys.readouterr().err
    assert contents(out) == before


@pytest.mark.parametrize("rows", [range(5), [0] * 60])
def test_too_few_songs_are_refused(tmp_path, rows):
    demo_corpus(5).iloc[list(rows)].to_csv(tmp_path / "few.csv", index=False)
    with pytest.raises(InputError, match="at least 22 different songs"):
        Paper(tmp_path / "few.csv", tmp_path / "out", None, None, []).table1()


def test_a_table_without_lyrics_is_one_message_and_no_results(tmp_path, capsys):
    (tmp_path / "years.csv").write_text("year,sales\n1999,4\n")
    assert main(["run", str(tmp_path / "years.csv"), "--out", str(tmp_path / "out")]) == 2
    assert "No column of lyrics" in capsys.readouterr().err.splitlines()[-1]
    assert not contents(tmp_path / "out")


def test_results_inside_a_folder_of_songs_are_not_read_as_songs(data, finished):
    assert finished.parent == data.parent
    assert len(load_lyrics(data.parent)) == len(load_lyrics(data))


def test_the_executed_notebooks_name_the_output_folder(finished):
    notebook = nbformat.read(finished / "notebooks/table1.ipynb", 4)
    assert notebook.metadata.papermill.parameters["out"] == str(finished)


@pytest.mark.parametrize("step", ["unlink", "replace"])
def test_an_interrupted_move_can_be_done_again(finished, out, tmp_path, monkeypatch, step):
    def new_results():
        folder = shutil.copytree(finished, tmp_path / "new", dirs_exist_ok=True)
        (folder / "figures/figure2.png").write_text("new")
        return folder

    def interrupt(path, *arguments, original=getattr(Path, step)):  # noqa: B008
        if path.name == "figure4.png":
            raise KeyboardInterrupt
        return original(path, *arguments)

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(Path, step, interrupt)
        publish(new_results(), out)
    publish(new_results(), out)
    assert (out / "figures/figure2.png").read_text() == "new"
    assert read_manifest(out)["files"] == result_files(out)


def papermill(tmp_path, *parameters, **environment):
    command = [BIN / "papermill", project_file("paper/run.ipynb"), tmp_path / "done.ipynb"]
    command += ["-p", "out", tmp_path, *parameters]
    return subprocess.run(command, env=os.environ | environment, capture_output=True, text=True)


def test_plain_papermill_on_one_thread_and_a_new_cache_writes_the_same_files(
    data, finished, tmp_path
):
    alone = dict.fromkeys(["OMP_NUM_THREADS", "NUMBA_NUM_THREADS", "LOKY_MAX_CPU_COUNT"], "1")
    done = papermill(tmp_path, "-p", "data", data, SFL_LYRICS_CACHE=str(tmp_path / "c"), **alone)
    assert done.returncode == 0, done.stderr
    ours, theirs = read_manifest(tmp_path), read_manifest(finished)
    files = {k: v for k, v in theirs.pop("files").items() if not k.startswith("notebooks/")}
    assert ours.pop("files") == result_files(tmp_path) == files
    assert ours | {"stage_seconds": 0} == theirs | {"stage_seconds": 0}


def test_a_mistyped_notebook_parameter_is_an_error(tmp_path):
    done = papermill(tmp_path, "-p", "sead", "1")
    assert done.returncode
    assert "Unknown notebook parameter 'sead'" in done.stderr


@pytest.mark.skipif(os.name == "nt", reason="Windows cannot send Ctrl-C to one process")
def test_ctrl_c_leaves_no_kernel_and_no_results(tmp_path):
    environment = os.environ | {"SFL_LYRICS_CACHE": str(tmp_path / "cache")}
    command = [BIN / "sfl-lyrics", "run", "--out", tmp_path / "out"]
    with subprocess.Popen(command, env=environment, stderr=subprocess.PIPE, text=True) as process:
        assert any("Embedding" in line for line in process.stderr)
        children = psutil.Process(process.pid).children(recursive=True)
        process.send_signal(signal.SIGINT)
        assert "Traceback" not in process.stderr.read()
    assert process.returncode == 130
    assert children
    assert not psutil.wait_procs(children, timeout=10)[1]
    assert not contents(tmp_path / "out")


def test_a_run_folder_of_format_1_is_still_known_as_ours(tmp_path):
    """The fixture is the manifest and two tables of a run of 0.1.0 on the synthetic demo."""
    out = shutil.copytree(Path(__file__).parent / "fixtures/format1-run", tmp_path / "out")
    check_replaceable(out, "run")
    (out / "tables/table1.csv").write_text("edited")
    with pytest.raises(InputError, match="changed since"):
        check_replaceable(out, "run")
