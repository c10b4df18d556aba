"""The classifier and its two commands, on the synthetic demo corpus."""

import json
import os
import subprocess
import sys

import numpy as np
import pandas as pd
import pytest
from sklearn.model_selection import cross_val_score

from sfl_lyrics import InputError, LyricsClassifier
from sfl_lyrics.catalogue.classifier import stack, views
from sfl_lyrics.catalogue.classifier import validation as trial
from sfl_lyrics.commands.fit_classifier import fit
from sfl_lyrics.commands.predict import predict
from sfl_lyrics.corpus.demo import demo_corpus
from sfl_lyrics.corpus.load import load_lyrics
from sfl_lyrics.embedding.encoder import Encoder
from sfl_lyrics.settings import load_settings

SONGS = demo_corpus(300)
OLD, NEW = SONGS[:200], SONGS[200:]


def quick(**options):
    return LyricsClassifier(evaluate=False, **options)


@pytest.fixture(scope="module")
def model():
    return LyricsClassifier().fit(OLD, "theme")


@pytest.fixture(scope="module")
def folder(model, tmp_path_factory):
    model.save(path := tmp_path_factory.mktemp("models") / "themes")
    return path


def test_it_learns_themes_and_says_so(model):
    assert model.score(NEW, NEW["theme"]) > 0.9
    np.testing.assert_allclose(model.predict_proba(NEW).sum(axis=1), 1)
    card = model.scorecard_
    assert card["test_songs"] + card["training_songs"] == 200
    assert card["scores"]["majority"]["gain"]["low"] > 0.5
    assert card["scores"]["linear"]["accuracy"]["value"] > 0.7


def test_a_label_that_only_an_artists_other_songs_reveal_earns_no_score():
    number = np.arange(300) // 10
    signed = SONGS.assign(
        lyrics=[f"{t}\nZor{n}blat qu{n}x" for t, n in zip(SONGS.lyrics, number, strict=True)]
    )
    y = np.random.default_rng(0).permutation(30)[number] % 2
    by_artist, by_song = (
        LyricsClassifier().fit(songs, y).scorecard_["scores"]["this model"]["log_loss"]["value"]
        for songs in (signed, signed["lyrics"])
    )
    assert by_song < 0.4 and by_artist > 0.6


def test_the_trial_learns_nothing_from_its_test_songs():
    table, seen = load_lyrics(OLD), []
    songs = views.measure(table, Encoder(), ["rhyme_density"], {})
    truth, groups = pd.get_dummies(table["theme"]).to_numpy(), np.arange(200) // 10

    def spy(lesson):
        seen.extend(lesson.groups)
        return stack.fit_stack(lesson)

    card = trial.run_trial(spy, trial.make_lesson(songs, truth, groups, False, 0), [*"abcdef"], 0.9)
    unseen = ~np.isin(groups, seen)
    assert [row["songs"] for row in card["classes"]] == truth[unseen].sum(axis=0).tolist()
    assert unseen.sum() == 40


def test_a_large_catalogue_holds_out_only_some_folds(monkeypatch):
    monkeypatch.setattr(stack, "_ENOUGH_HELD_OUT", 50)
    model = quick().fit(OLD, "theme")
    assert len(model.learned_.heads[0].conformities) == 60
    assert model.score(NEW, NEW["theme"]) > 0.8


def test_a_song_alone_among_100_and_in_another_order(model):
    among = model.predict_proba(NEW)
    np.testing.assert_allclose(model.predict_proba(NEW[::-1])[::-1], among, atol=1e-12)
    np.testing.assert_allclose(
        model.predict_proba([NEW["lyrics"].iloc[7]])[0], among[7], atol=1e-12
    )


def test_odd_rows_keep_their_place_and_a_repeated_index_survives(model):
    first, second = NEW["lyrics"].iloc[:2]
    texts = pd.Series(
        [None, first, np.nan, " ", "Instrumental", 123, second], [9, 3, 3, 0, 7, 1, 9]
    )
    table = model.predict_table(texts, coverage=0.9)
    assert table.index.equals(texts.index)
    assert table["p_love"].notna().tolist() == (table["status"] == "ok").tolist()
    np.testing.assert_allclose(model.predict_proba(texts)[[1, 6]], model.predict_proba(NEW[:2]))
    assert model.predict(texts)[0] is None
    assert model.predict_proba([]).shape == (0, 6)
    assert np.isnan(model.predict_proba([""])).all()


def test_labels_follow_their_rows_when_some_are_set_aside(model):
    blanks = OLD[:30].assign(lyrics="Instrumental", theme="noise")
    songs = pd.concat([blanks, OLD, NEW[:5].assign(theme=None)])
    again = quick().fit(songs, songs["theme"])
    np.testing.assert_allclose(again.predict_proba(NEW), model.predict_proba(NEW), atol=1e-6)
    assert "30 without lyrics, 5 without a label" in again.notes_[0]


def test_100_copies_count_once(model):
    again = quick().fit(pd.concat([OLD, *[OLD[:1]] * 100]), "theme")
    np.testing.assert_allclose(again.predict_proba(NEW), model.predict_proba(NEW), atol=1e-6)


def test_a_genre_with_two_songs_keeps_its_column_and_is_named():
    model = LyricsClassifier().fit(OLD[:100], ["ska"] * 2 + list(OLD["theme"][2:100]))
    p = model.predict_table(NEW)["p_ska"]
    assert p.min() > 0 and p.mean() < 0.05
    assert "'ska' (2)" in model.notes_[0]


@pytest.mark.parametrize("n", [0, 1, 5, 19, 20, 21, 22])
def test_few_songs_give_a_result_or_the_least_size(n):
    y = np.arange(n) % 2
    if n < 20:
        with pytest.raises(InputError, match="at least 20"):
            LyricsClassifier().fit(OLD[:n], y)
    else:
        p = LyricsClassifier().fit(OLD[:n], y).predict_proba(NEW)
        assert np.abs(p - 0.5).mean() < 0.2  # the labels mean nothing


def test_sets_grow_with_coverage_and_hold_the_truth():
    model = quick().fit(OLD, "rhyme_scheme")
    narrow, wide = (model.predict_table(NEW, coverage) for coverage in (0.7, 0.95))
    assert (narrow["set_size"] <= wide["set_size"]).all()
    for table, coverage in ((narrow, 0.7), (wide, 0.95)):
        held = [y in own for y, own in zip(NEW["rhyme_scheme"], table["set"], strict=True)]
        assert np.mean(held) > coverage - 0.12
    assert narrow["set_size"].mean() < wide["set_size"].mean()


def test_a_set_holds_the_label_even_where_the_task_is_easy(model):
    table = model.predict_table(NEW, coverage=0.5)
    assert table["set"].equals(table["label"])


def test_score_reads_labels_as_fit_does(model):
    wrong = NEW.assign(theme=["ska"] * 10 + [None] * 50 + list(model.predict(NEW[60:])))
    assert model.score(wrong, "theme") == model.score(NEW, wrong["theme"]) == 0.8
    with pytest.raises(InputError, match="100 songs but 1 labels"):
        model.score(NEW, ["love"])


def test_another_language_is_marked_and_few_ordinary_songs_are(model):
    foreign = "\n".join(f"Eu levo {n} lanternas pra casa na chuva" for n in range(100))
    assert model.predict_table([foreign])["unfamiliar_in"].tolist() == ["language"]
    assert model.predict_table(NEW)["unfamiliar"].mean() < 0.1


def test_tags(tmp_path):
    tags = SONGS["theme"] + np.where(SONGS["rhyme_scheme"].isin(["aabb", "aaaa"]), "; couplets", "")
    LyricsClassifier().fit(OLD, tags[:200]).save(tmp_path)
    model = LyricsClassifier.load(tmp_path)
    truth = tags[200:].str.get_dummies("; ")[model.classes_]
    assert model.score(NEW, truth) == model.score(NEW, tags[200:]) > 0.95
    assert model.score(NEW, model.predict(NEW)) == 1
    assert "couplets; love" in set(model.predict_table(NEW)["label"])


def test_side_columns_are_used_only_if_named_and_only_where_known(tmp_path):
    year = np.random.default_rng(0).integers(1980, 2000, 300)
    songs = SONGS.assign(year=year, decade=year // 10 * 10)
    plain = quick().fit(songs[:200], "decade")
    quick(side=["year"]).fit(songs[:200], "decade").save(tmp_path)
    model = LyricsClassifier.load(tmp_path)
    assert plain.score(songs[200:], songs["decade"][200:]) < 0.7
    assert model.score(songs[200:], songs["decade"][200:]) > 0.95
    np.testing.assert_allclose(model.predict_proba(NEW), plain.predict_proba(NEW), atol=1e-6)
    mixed = model.predict_table(NEW[:2].assign(year=[1981, None]))
    assert mixed["used_side"].tolist() == [True, False]


@pytest.mark.parametrize(
    ("options", "y", "message"),
    [
        ({}, "thme", "Did you mean 'theme'"),
        ({}, ["a", "b"], "200 songs but 2 labels"),
        ({"side": ["theme"]}, "theme", "is the label"),
        ({"side": ["title"]}, "theme", "Nothing can be learned"),
        ({"side": ["yaer"]}, "theme", "Unknown column 'yaer'"),
        ({"head": "slf"}, "theme", "Did you mean 'sfl'"),
        ({"head": "sfl"}, ["a; b", "a"] * 100, "one label a song"),
        ({"coverage": 90}, "theme", "between 0 and 1"),
    ],
)
def test_mistakes_are_refused_before_any_embedding(options, y, message):
    with pytest.raises(InputError, match=message):
        LyricsClassifier(encoder=Encoder(precision="unusable"), **options).fit(OLD, y)


def test_it_works_in_scikit_learns_cross_validation():
    songs = OLD[:100]
    scores = cross_val_score(quick(), songs, songs["theme"] == "love", cv=2, scoring="roc_auc")
    assert scores.min() > 0.9


def test_the_saved_model_holds_no_text_and_moves_between_machines(folder):
    meta = json.loads((folder / "model.json").read_bytes())["meta"]
    assert meta["encoder"]["precision"] == "auto" != meta["fitting"]["precision"]
    with np.load(folder / "arrays.npz") as arrays:
        texts = {text for array in arrays.values() if array.dtype.kind == "U" for text in array}
    assert texts == {"en", "lines"}


def run_python(code, *arguments, threads=1):
    limits = dict.fromkeys(["OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS"], str(threads))
    command = [sys.executable, "-c", code, *map(str, arguments)]
    return subprocess.check_output(command, env=os.environ | limits, text=True)


def test_a_clean_process_predicts_the_same_without_heavy_imports(model, folder, tmp_path):
    NEW.to_csv(tmp_path / "new.csv")
    code = """import sys
from sfl_lyrics.commands.predict import predict
from sfl_lyrics.settings import load_settings
predict(sys.argv[1], [sys.argv[2]], sys.argv[3], load_settings())
print({"sklearn", "scipy", "keras", "matplotlib"} & set(sys.modules))"""
    printed = run_python(code, folder, tmp_path / "new.csv", tmp_path / "out.parquet")
    assert printed.endswith("set()\n")
    found = pd.read_parquet(tmp_path / "out.parquet").filter(like="p_")
    np.testing.assert_allclose(found, model.predict_proba(NEW), atol=1e-12)


@pytest.mark.slow
@pytest.mark.parametrize("threads", [1, 2])
def test_the_same_seed_in_a_new_process(model, tmp_path, threads):
    code = """import sys
from sfl_lyrics import LyricsClassifier
from sfl_lyrics.corpus.demo import demo_corpus
LyricsClassifier(evaluate=False).fit(demo_corpus(200), "theme").save(sys.argv[1])"""
    run_python(code, tmp_path, threads=threads)
    again = LyricsClassifier.load(tmp_path)
    assert list(again.predict(NEW)) == list(model.predict(NEW))
    np.testing.assert_allclose(again.predict_proba(NEW), model.predict_proba(NEW), atol=0.01)


@pytest.mark.slow
def test_the_papers_head(tmp_path):
    model = quick(head="sfl", side=["popularity"], sfl_options={"max_epochs": 10}).fit(OLD, "theme")
    model.save(tmp_path)
    loaded = LyricsClassifier.load(tmp_path)
    assert [head.network.gate_.shape for head in loaded.learned_.heads] == [(3, 384), (4, 384)]
    for songs in (NEW, NEW["lyrics"]):
        np.testing.assert_array_equal(loaded.predict_proba(songs), model.predict_proba(songs))
        assert loaded.score(songs, NEW["theme"]) > 0.8


def test_the_commands_keep_users_text_as_text(tmp_path, capsys):
    names = {"love": "=1+1", "road": "$\\frac{$ <b>", "sea": "\x1b[31mred 海"}
    songs = OLD.assign(status=OLD["theme"].replace(names))
    songs.loc[:9, "artist"], songs.loc[10:19, "artist"] = "NA", "=cmd"
    data, out = [str(tmp_path / "songs.csv")], tmp_path / "out.csv"
    songs.to_csv(data[0], index=False)
    fit(data, tmp_path / "model", load_settings(), label="status", coverage=0.9)
    printed = capsys.readouterr().out
    assert "\x1b" not in printed and "$\\frac{$ <b>" in printed and "majority" in printed
    assert (tmp_path / "model" / "scorecard.png").read_bytes().startswith(b"\x89PNG")

    predict(tmp_path / "model", data, out, load_settings())
    table = pd.read_csv(out, keep_default_na=False)
    assert list(table)[:4] == ["row", "title", "artist", "label"] and list(table)[-1] == "status"
    assert table["row"].tolist() == list(range(200))
    assert table["artist"][[0, 10]].tolist() == ["NA", "'=cmd"]
    assert "'=1+1" in set(table["label"]) & set(table["set"])


@pytest.mark.parametrize("suffix", ["parquet", "jsonl", "csv"])
def test_predict_streams_past_a_chunk_with_no_lyrics(model, folder, tmp_path, suffix):
    pd.DataFrame({"lyrics": ["Instrumental"] * 1000 + list(NEW["lyrics"])}).to_csv(
        tmp_path / "a.csv"
    )
    out = tmp_path / f"out.{suffix}"
    predict(folder, [str(tmp_path / "a.csv")], out, load_settings(), coverage=0.9)
    readers = {"parquet": pd.read_parquet, "csv": pd.read_csv}
    table = readers[suffix](out) if suffix in readers else pd.read_json(out, lines=True)
    assert table["label"][:1000].isna().all()
    assert list(table["label"][1000:]) == list(model.predict(NEW))


def test_the_commands_refuse_to_replace_their_input(folder, tmp_path):
    NEW.to_csv(songs := tmp_path / "songs.csv")
    with pytest.raises(InputError, match="would replace input"):
        predict(folder, [str(songs)], songs, load_settings())
    with pytest.raises(InputError, match="is not a model"):
        fit([str(songs)], tmp_path, load_settings(), label="theme")


def test_predict_takes_a_copy_of_its_encoder_and_no_other(folder, tmp_path):
    NEW[:1].to_csv(songs := tmp_path / "songs.csv")
    out = tmp_path / "out.csv"
    with pytest.raises(InputError, match="needs the encoder"):
        predict(folder, [str(songs)], out, load_settings(overrides=[f"encoder.name={tmp_path}"]))
    copy = load_settings(overrides=[f"encoder.name={Encoder().folder()}"])
    predict(folder, [str(songs)], out, copy)
    assert pd.read_csv(out)["label"].tolist() == [NEW["theme"].iloc[0]]
