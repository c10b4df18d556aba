"""What comes back from a notebook that fails, and what its kernel leaves behind."""

import os

import nbformat
import psutil
import pytest
from nbformat.v4 import new_code_cell, new_notebook
from papermill import PapermillExecutionError

import sfl_lyrics
from sfl_lyrics.commands.kernel import execute, running_kernel
from sfl_lyrics.errors import InputError


@pytest.fixture
def run(tmp_path):
    def run(kernel, source):
        path = tmp_path / "{braces}.ipynb"
        python = {"name": "python3", "display_name": "Python", "language": "python"}
        cells = [new_code_cell(source)]
        nbformat.write(new_notebook(cells=cells, metadata={"kernelspec": python}), path)
        return execute(path, {}, kernel).cells[0].outputs

    return run


def test_a_refusing_disk_and_a_dead_kernel_are_messages_and_a_bug_is_not(run):
    with running_kernel() as kernel:
        with pytest.raises(InputError, match="Permission denied"):
            run(kernel, "raise OSError(13, 'Permission denied')")
        with pytest.raises(PapermillExecutionError, match="ZeroDivisionError"):
            run(kernel, "1 / 0")
        with pytest.raises(InputError, match="too little memory"):
            run(kernel, "import os; os._exit(1)")
    assert [client.channels_running for client in kernel.clients] == [False] * 3


def test_the_users_startup_scripts_are_not_run(run, tmp_path, monkeypatch):
    (startup := tmp_path / "profile_default/startup").mkdir(parents=True)
    (startup / "mine.py").write_text("mine = 1")
    monkeypatch.setenv("IPYTHONDIR", str(tmp_path))
    with running_kernel() as kernel:
        assert run(kernel, "print('mine' in globals())")[0].text == "False\n"


def test_a_kernel_that_finds_another_clone_is_refused(tmp_path, monkeypatch):
    (clone := tmp_path / "sfl_lyrics").mkdir()
    (clone / "__init__.py").touch()
    monkeypatch.setenv("PYTHONPATH", str(tmp_path))
    with pytest.raises(InputError, match="its kernel finds") as refusal, running_kernel():
        pass
    assert str(clone) in str(refusal.value)


def test_a_clone_in_the_working_directory_reaches_the_kernel_by_pythonpath(
    run, tmp_path, monkeypatch
):
    (clone := tmp_path / "sfl_lyrics").mkdir()
    (clone / "__init__.py").write_text("mine = 2")
    monkeypatch.setenv("PYTHONPATH", str(tmp_path))
    monkeypatch.setattr(sfl_lyrics, "__file__", str(clone / "__init__.py"))
    monkeypatch.chdir(tmp_path)
    with running_kernel() as kernel:
        assert run(kernel, "import sfl_lyrics; print(sfl_lyrics.mine)")[0].text == "2\n"


@pytest.mark.skipif(os.name == "nt", reason="Windows stops one process, and not its group")
def test_workers_and_their_shared_memory_go_with_the_kernel(run, tmp_path, monkeypatch, capfd):
    monkeypatch.setenv("JOBLIB_TEMP_FOLDER", str(shared := tmp_path / "shared"))
    source = """import numpy, joblib
jobs = joblib.Parallel(2).__enter__()
jobs(joblib.delayed(len)(numpy.ones(500_000)) for _ in range(2))"""
    with running_kernel() as kernel:
        run(kernel, source)
        workers = psutil.Process(kernel.provisioner.pid).children()
        assert len(workers) >= 2
        assert list(shared.iterdir())
    assert not psutil.wait_procs(workers, timeout=10)[1]
    assert not list(shared.iterdir())
    assert "leaked" not in capfd.readouterr().err
