"""ArchetypeModel, and `fit` with no label, on the synthetic demo."""

import os
import subprocess
import sys
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import adjusted_rand_score

from sfl_lyrics import ArchetypeModel, structural_features
from sfl_lyrics.cli import main
from sfl_lyrics.corpus.demo import demo_corpus
from sfl_lyrics.errors import InputError
from sfl_lyrics.storage.model_folder import load_model, save_model

FIXTURE = Path(__file__).parent / "fixtures" / "format1-archetypes"
SONGS = demo_corpus(160)
RESULT = ["label", "strength", "x", "y"]


@pytest.fixture(scope="module")
def model():
    return ArchetypeModel().fit(SONGS[:120])


def run(code, *args, threads=1):
    limits = dict.fromkeys(["OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS"], str(threads))
    command = [sys.executable, "-c", code, *map(str, args)]
    return subprocess.run(command, env=os.environ | limits, check=True, capture_output=True).stdout


def test_the_format_1_fixture_gives_its_recorded_answers():
    expected = pd.read_json(FIXTURE.with_suffix(".json"))
    loaded = ArchetypeModel.load(FIXTURE)
    found = loaded.predict(expected["lyrics"])
    assert found["label"].tolist() == expected["label"].tolist()
    assert np.allclose(found[RESULT[1:]], expected[RESULT[1:]], atol=0.05)
    assert loaded.describe()["songs"].sum() == 40
    assert loaded.encoder_.name == "sentence-transformers/all-MiniLM-L6-v2"


def test_new_songs_follow_the_planted_themes(model):
    assert adjusted_rand_score(model.predict(SONGS[120:])["label"], SONGS["theme"][120:]) > 0.6


def test_profiles_describe_their_own_songs(model):
    songs = SONGS[:120].assign(label=model.predict(SONGS[:120])["label"])
    for profile in model.describe().itertuples():
        own = songs[songs["label"] == profile.name]
        assert profile.songs == len(own)
        assert profile.popularity == pytest.approx(own["popularity"].mean(), abs=1e-3)
        wanted = structural_features(own["lyrics"])["pronoun_ratio"].mean()
        assert profile.pronoun_ratio == pytest.approx(wanted, abs=1e-3)
        credits = set(own["title"] + " (" + own["artist"] + ")")
        assert set(profile.typical_songs.split("; ")) <= credits


def test_a_song_gets_the_same_alone_among_others_and_in_another_order(model):
    together = model.predict(SONGS[60:])[RESULT]
    assert model.predict(SONGS[60:][::-1])[RESULT][::-1].equals(together)
    for row in (60, 125, 159):
        assert model.predict(SONGS[row : row + 1])[RESULT].equals(together.loc[[row]])


def test_every_row_keeps_its_place(model):
    foreign = "Eu levo a lanterna pra casa\nDebaixo da chuva que não passa"
    texts = pd.Series([None, SONGS["lyrics"][0], "Instrumental", foreign], index=[9, 2, 2, 0])
    table = model.predict(texts)
    assert table.index.tolist() == [9, 2, 2, 0]
    assert table[RESULT].notna().sum(axis=1).tolist() == [0, 4, 0, 4]
    assert table["unfamiliar"].tolist() == [pd.NA, False, pd.NA, True]
    assert model.predict([None]).dtypes[RESULT].equals(table.dtypes[RESULT])


def test_copies_and_instrumentals_form_no_archetype(model):
    extra = pd.DataFrame({"lyrics": [SONGS["lyrics"][3]] * 100 + ["Instrumental"] * 60})
    crowded = ArchetypeModel().fit(pd.concat([SONGS[:120], extra]))
    assert crowded.describe().equals(model.describe())
    table = crowded.predict(extra)
    assert len(table[:100][RESULT].drop_duplicates()) == 1
    assert table["label"][100:].isna().all()


def test_a_saved_model_holds_the_commit_and_no_lyrics(model, tmp_path):
    model.save(tmp_path)
    _, meta, _ = load_model(tmp_path, "archetypes")
    assert len(bytes.fromhex(meta["encoder"]["revision"])) == 20
    assert meta["encoder"]["precision"] == "auto"
    written = (tmp_path / "model.json").read_text() + (tmp_path / "archetypes.csv").read_text(
        "utf-8"
    )
    assert not any(line in written for text in SONGS["lyrics"] for line in text.split("\n") if line)


def test_a_clean_process_agrees_without_the_heavy_libraries(model, tmp_path):
    model.save(tmp_path / "model")
    SONGS[120:].to_csv(tmp_path / "new.csv", index=False)
    wanted = model.predict(SONGS[120:])[RESULT].reset_index(drop=True)
    code = """if True:
        import sys
        from sfl_lyrics.cli import main
        assert main(["predict", sys.argv[1], sys.argv[2], "--out", sys.argv[3]]) == 0
        assert not {"sklearn", "umap", "matplotlib", "keras"} & set(sys.modules)"""
    run(code, *(tmp_path / name for name in ("model", "new.csv", "out.parquet")))
    assert pd.read_parquet(tmp_path / "out.parquet")[RESULT].to_dict() == wanted.to_dict()


@pytest.mark.slow
def test_a_seed_gives_the_same_on_one_thread_and_two():
    code = """if True:
        from sfl_lyrics import ArchetypeModel
        from sfl_lyrics.corpus.demo import demo_corpus
        print(ArchetypeModel().fit(songs := demo_corpus(160)).predict(songs).to_csv())"""
    assert run(code, threads=1) == run(code, threads=2)


def test_unfitted_and_incomplete_models_say_so(tmp_path):
    with pytest.raises(InputError, match="Call fit or load"):
        ArchetypeModel().predict(["a song about the sea"])
    _, meta, arrays = load_model(FIXTURE)
    del arrays["atlas.places"]
    save_model(tmp_path, "archetypes", meta, arrays)
    with pytest.raises(InputError, match="damaged"):
        ArchetypeModel.load(tmp_path)


def test_fit_keeps_titles_as_text_in_the_terminal_and_the_table(tmp_path, capsys):
    SONGS[:40].assign(title="=1+1 \x1b[2J", artist="NA").to_parquet(tmp_path / "songs.parquet")
    args = ["fit", str(tmp_path / "songs.parquet"), "--out", str(tmp_path / "model")]
    assert main([*args, "--archetypes", "3"]) == 0
    printed = capsys.readouterr().out
    assert "3 archetypes among 40" in printed and "(NA)" in printed and "\x1b" not in printed
    assert pd.read_csv(tmp_path / "model/archetypes.csv")["typical_songs"].str[:5].eq("'=1+1").all()
    assert main([*args, "--archetypes", "9"]) == 2
    assert "at least 45" in capsys.readouterr().err
