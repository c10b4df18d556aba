"""ArchetypeModel, and `fit` with no label, on the synthetic demo."""

import os
import subprocess
import sys
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from sklearn import clone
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


@pytest.mark.parametrize("version", [1, 2])
def test_a_stored_model_gives_its_recorded_answers(version):
    folder = FIXTURE.with_name(f"format{version}-archetypes")
    expected, loaded = pd.read_json(folder.with_suffix(".json")), ArchetypeModel.load(folder)
    found = loaded.predict(expected["lyrics"])
    assert found["label"].tolist() == expected["label"].tolist()
    assert np.allclose(found[RESULT[1:]], expected[RESULT[1:]], atol=0.05)
    assert loaded.describe()["songs"].sum() == 40
    assert (loaded.encoder_ is None) == (version == 2)


def test_repeats_change_nothing(model):
    texts = SONGS["lyrics"][120:]
    once = model.predict(texts)[RESULT]
    for again in ((texts + "\n") * 3, (texts + " ").str.replace("\n", " ") * 2):
        assert model.predict(again)[RESULT].equals(once)


def test_it_clones_and_takes_plain_texts_in_every_method(model):
    copy = clone(ArchetypeModel(3, encoder="some/name")).set_params(encoder=None)
    assert len(copy.fit(list(SONGS["lyrics"][:30])).describe()) == 3
    assert model.predict_table(["the tide"]).equals(model.predict(["the tide"]))
    assert list(model.predict(SONGS[:2], keep=["theme"])["theme"]) == list(SONGS["theme"][:2])


def test_songs_with_no_content_words(model):
    table = model.predict(["The quarterly invoices were with the auditor"])
    assert table["unfamiliar_in"].tolist() == ["words"]
    with pytest.raises(InputError, match="stop words"):
        ArchetypeModel().fit([f"oh yeah {n} and {n + 20} or {n + 40}" for n in range(20)])


def test_a_few_foreign_songs_form_no_archetype():
    random = np.random.default_rng(0)
    words = ["saudade", "coração", "janela", "chuva", "caminho", "estrela", "noite", "cidade"]
    foreign = [f"eu não sei se você tem {' e '.join(random.choice(words, 5))}" for _ in range(3)]
    fitted = ArchetypeModel().fit([*demo_corpus(320)["lyrics"], *foreign])
    assert not set(words) & set(fitted.lexicon_.words)
    assert fitted.predict(foreign)["unfamiliar_in"].eq("language").all()


def test_themes_are_learned_in_a_language_that_the_table_cannot_read():
    random = np.random.default_rng(0)
    words = np.array([chr(0xAC00 + 97 * i) + chr(0xB098 + 31 * i) for i in range(90)])
    themes = np.arange(150) % 3
    texts = [" ".join(random.choice(words[theme::3], 10)) + " 나는 너를" for theme in themes]
    assert adjusted_rand_score(ArchetypeModel(3).fit(texts).predict(texts)["label"], themes) > 0.9


def test_fit_says_when_a_theme_tracks_length(model, tmp_path, capsys):
    assert model.describe()["tracks_length"].isna().all()
    long = SONGS["lyrics"].where(SONGS["theme"] != "love", (SONGS["lyrics"] + "\n") * 3)
    SONGS.assign(lyrics=long).to_parquet(tmp_path / "songs.parquet")
    args = ["fit", str(tmp_path / "songs.parquet"), "--out", str(tmp_path / "model")]
    assert main([*args, "--archetypes", "3"]) == 0
    assert capsys.readouterr().out.count("tracks length: it is largely the longest") == 1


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


def test_a_named_encoder_is_used_and_its_commit_saved_but_no_lyrics(tmp_path):
    model = ArchetypeModel(2, encoder="sentence-transformers/all-MiniLM-L6-v2").fit(SONGS[:20])
    assert model.lexicon_ is None and model.embed(["the tide"]).shape == (1, 384)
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
        assert not {"sklearn", "umap", "matplotlib", "keras", "torch"} & set(sys.modules)"""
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
