"""The classifier and its two commands, on the synthetic demo corpus."""

import json
import os
import re
import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from sklearn import clone
from sklearn.model_selection import cross_val_score

from sfl_lyrics import InputError, LyricsClassifier, parallel
from sfl_lyrics.catalogue.classifier import lyrics_classifier
from sfl_lyrics.catalogue.classifier.explain import weigh
from sfl_lyrics.catalogue.classifier.fitted import Predictor
from sfl_lyrics.catalogue.classifier.scorecard import scorecard_text
from sfl_lyrics.catalogue.classifier.stack import TrainingSet
from sfl_lyrics.catalogue.classifier.validation import validate
from sfl_lyrics.cli import main
from sfl_lyrics.commands.fit_classifier import fit
from sfl_lyrics.commands.predict import predict
from sfl_lyrics.corpus.demo import demo_corpus
from sfl_lyrics.corpus.load import load_lyrics
from sfl_lyrics.embedding.encoder import Encoder
from sfl_lyrics.settings import load_settings

SONGS = demo_corpus(300)
OLD, NEW = SONGS[:200], SONGS[200:]
FIXTURES = Path(__file__).parent / "fixtures"
FOREIGN = "\n".join(f"Eu levo {n} lanternas pra casa na chuva" for n in range(100))
pytestmark = pytest.mark.filterwarnings("ignore:This batch is unlike")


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


def test_the_scorecard_learns_nothing_from_its_test_songs(model):
    songs, seen = model.fitted_.extractor.measure(load_lyrics(OLD)), []
    truth, groups = pd.get_dummies(OLD["theme"]).to_numpy(bool), np.arange(200) // 4

    def spy(training):
        seen.extend(training.groups)
        return Predictor.fit(training)

    card = validate(spy, TrainingSet(songs, truth, groups), [*"abcdef"], 0.9)
    unseen = ~np.isin(groups, seen)
    assert [row["songs"] for row in card["classes"]] == truth[unseen].sum(axis=0).tolist()
    assert np.sum(card["confusion"], axis=1).tolist() == truth[unseen].sum(axis=0).tolist()
    assert 28 <= unseen.sum() <= 52


def test_a_perfect_score_claims_no_interval(model):
    perfect = {"value": 1.0, "low": 1.0, "high": 1.0}
    text = scorecard_text(model.scorecard_ | {"sets": model.scorecard_["sets"] | perfect})
    assert "for 100.0% of songs" in text and " (0." in text


def test_a_large_catalogue_holds_out_only_some_folds(monkeypatch):
    monkeypatch.setattr(lyrics_classifier, "ENOUGH_HELD_OUT", 50)
    model = quick().fit(OLD, "theme")
    assert 50 <= len(model.fitted_.predictor.heads[0].held_out.truth) < 100
    assert model.score(NEW, NEW["theme"]) > 0.8


def test_repeating_a_chorus_or_the_whole_song_changes_no_probability():
    chorus = "\n\n" + SONGS["lyrics"].str.split("\n\n").str[-1]
    returns = np.arange(len(SONGS)) % 2 == 0
    texts = SONGS["lyrics"] + chorus.where(returns, "")
    model = quick().fit(texts[:100], returns[:100])  # a label that lies in the repetition alone
    assert model.score(texts[200:], returns[200:]) > 0.65  # chance is 0.5
    p = model.predict_proba(texts[200:])
    for longer in (texts + chorus.where(returns, "") * 2, texts + ("\n\n" + texts) * 2):
        np.testing.assert_allclose(model.predict_proba(longer[200:]), p, atol=1e-12)


def test_repeating_a_line_that_stood_once_hardly_changes_a_theme(model):
    longer = NEW["lyrics"] + "\n\n" + NEW["lyrics"].str.split("\n\n").str[-1]
    assert np.abs(model.predict_proba(longer) - model.predict_proba(NEW)).max(axis=1).mean() < 0.02
    assert list(model.predict(longer)) == list(model.predict(NEW))


def test_labels_are_paired_by_index_or_refused(model):
    shuffled = OLD["theme"].sample(frac=1, random_state=0)
    again = quick().fit(OLD, shuffled)
    np.testing.assert_allclose(again.predict_proba(NEW), model.predict_proba(NEW), atol=1e-6)
    assert model.score(NEW[::-1], SONGS["theme"]) == model.score(NEW, "theme")
    with pytest.raises(InputError, match="index does not match"):
        quick().fit(NEW, NEW["theme"].reset_index(drop=True))


def test_precision_accepts_only_what_held_out_songs_vouch_for_and_nothing_unfamiliar(model):
    table = model.predict_table(NEW, precision=0.9)
    accepted = table["decision"] == "accept"
    assert (table["label"] == NEW["theme"])[accepted].mean() >= 0.9
    assert set(table["label"][accepted]) <= set(
        OLD["theme"].value_counts().loc[lambda n: n > 24].index
    )
    assert set(model.predict_table(NEW, precision=0.999)["decision"]) == {"review"}
    sure = NEW["lyrics"][table["p_love"].where(accepted).idxmax()]
    flat = model.predict_table([sure.lower()], precision=0.6).iloc[0]
    assert flat["p_love"] > 0.9 and (flat["unfamiliar"], flat["decision"]) == (True, "review")


def test_the_scorecard_counts_accepted_songs(model):
    counts = [row["songs"] for row in model.scorecard_["accepted"]]
    assert counts == sorted(counts, reverse=True) and counts[0] > counts[-1]
    rows = [line.split()[:2] for line in scorecard_text(model.scorecard_).splitlines()]
    assert ["0.7", str(counts[0])] in rows


@pytest.mark.filterwarnings("error")
def test_only_a_batch_unlike_the_training_songs_gives_a_warning(model):
    model.predict_table(NEW)
    model.predict_table([FOREIGN] * 2)
    with pytest.warns(UserWarning, match="100% of its songs are marked unfamiliar"):
        model.predict_table([FOREIGN] * 10)
    with pytest.warns(UserWarning, match="'p_sea' averages"):
        model.predict_table(SONGS[SONGS["theme"] == "sea"])


def test_deleting_the_key_words_or_lines_costs_more_than_deleting_others(model):
    table, rng = model.predict_table(NEW, explain=True), np.random.default_rng(0)
    rows = np.arange(len(NEW)), model.predict_proba(NEW).argmax(axis=1)

    def log_odds(deleted):
        texts = [
            re.sub("|".join(rf"(?<!\w){re.escape(one)}(?!\w)" for one in own), "", text, flags=re.I)
            for text, own in zip(NEW["lyrics"], deleted, strict=True)
        ]
        p = model.predict_proba(texts)[rows]
        return np.log(p / (1 - p))

    whole = log_odds([["zzz"]] * len(NEW))
    for column, between, piece, n in ("key_words", "; ", r"\w+", 5), ("key_lines", " / ", ".+", 2):
        others = [rng.permutation(sorted({*re.findall(piece, t)}))[:n] for t in NEW["lyrics"]]
        keys, chance = whole - log_odds(table[column].str.split(between)), whole - log_odds(others)
        assert (keys > 0).mean() > 0.95 and keys.mean() > 1.5 * chance.mean()


def test_the_lines_weights_add_up_to_the_logit_of_the_words(model):
    extractor, (head,) = model.fitted_.extractor, model.fitted_.predictor.heads
    songs = extractor.measure(load_lyrics([NEW["lyrics"].iloc[0] + "\nDon’t go, Zoë!"]))
    towards = np.array([1.0, -1, 0, 0, 0, 0])
    lines = weigh(songs.texts[0], head, extractor.word_vectors, towards)[1]
    alone = replace(
        head, bias=0, weights=head.weights | {"structure": 0 * head.weights["structure"]}
    )
    assert sum(lines.values()) == pytest.approx(alone.logits(songs)[0] @ towards, abs=1e-4)


def test_review_puts_flipped_labels_first_however_large_the_catalogue(monkeypatch):
    monkeypatch.setattr(lyrics_classifier, "ENOUGH_HELD_OUT", 50)
    songs = pd.concat([OLD[:1].assign(lyrics="Instrumental"), OLD]).set_axis(range(500, 701))
    flipped = songs.index[5::20]
    songs.loc[flipped, "theme"] = np.where(songs["theme"][flipped] == "love", "sea", "love")
    review = quick(review=True, side=["popularity"]).fit(songs, "theme").review_
    assert sorted(review["row"]) == list(range(1, 201))
    assert review["given"].tolist() == songs["theme"][review.index].tolist()
    assert len(flipped.intersection(review.index[:10])) >= 8


def test_many_songs_are_measured_alike_in_chunks(model, monkeypatch):
    monkeypatch.setattr(parallel, "CHUNK_SIZE", 7)
    again = quick().fit(OLD, "theme")
    np.testing.assert_allclose(again.predict_proba(NEW), model.predict_proba(NEW), atol=1e-6)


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
    assert "'ska' (2)" in model.notes_[-1]


@pytest.mark.parametrize("n", [0, 1, 19, 20, 21])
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
    assert model.predict_table([FOREIGN])["unfamiliar_in"].tolist() == ["language"]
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
    assert clone(quick(side=["year"], encoder="a/b")).get_params()["encoder"] == "a/b"


def test_a_named_encoder_joins_the_word_vectors_and_a_folder_needs_no_other(tmp_path):
    copy = str(Encoder().folder())
    quick(encoder=copy).fit(OLD[:40], OLD["theme"][:40] == "love").save(tmp_path)
    model = LyricsClassifier.load(tmp_path)
    assert {"vectors", "meaning"} < set(model.fitted_.predictor.heads[0].weights)
    assert model.fitted_.extractor.table.name == copy and model.encoder.precision == "auto"
    assert model.score(NEW[:20], NEW["theme"][:20] == "love") > 0.7


def test_format_2_always_loads_and_gives_the_same_answers():
    songs = pd.DataFrame(json.loads((FIXTURES / "format2.json").read_bytes()))
    model = LyricsClassifier.load(FIXTURES / "format2")
    table = model.predict_table(songs[["lyrics", "popularity"]], precision=0.6)
    np.testing.assert_allclose(table.filter(regex="^p_"), songs["p"].tolist(), atol=2e-4)
    assert table[["set", "decision"]].to_dict("list") == songs[["set", "decision"]].to_dict("list")


def test_format_1_keeps_its_answers_when_saved_again_and_says_what_it_cannot_do(tmp_path):
    songs = pd.DataFrame(json.loads((FIXTURES / "format1.json").read_bytes()))
    LyricsClassifier.load(FIXTURES / "format1").save(tmp_path)
    model = LyricsClassifier.load(tmp_path)
    table = model.predict_table(songs[["lyrics", "popularity"]], explain=True)
    np.testing.assert_allclose(
        table.filter(regex="^p_"), songs["probabilities"].tolist(), atol=2e-4
    )
    assert table["key_words"].str.len().min() > 0 and "majority" in scorecard_text(model.scorecard_)
    with pytest.raises(InputError, match="Fit it again"):
        model.predict_table([""], precision=0.9)


def test_the_saved_model_holds_no_text(folder):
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
print({"sklearn", "torch", "keras", "matplotlib"} & set(sys.modules))"""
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


def test_the_papers_head(tmp_path):
    options = {"max_epochs": 3, "learning_rate": 0.01, "batch_size": 64}
    model = quick(head="sfl", side=["popularity"], sfl_options=options).fit(OLD, "theme")
    model.save(tmp_path)
    loaded = LyricsClassifier.load(tmp_path)
    gates = [head.network.gate_.shape for head in loaded.fitted_.predictor.heads]
    assert gates == [(3, 384), (4, 384)]
    for songs in (NEW, NEW["lyrics"]):
        np.testing.assert_array_equal(loaded.predict_proba(songs), model.predict_proba(songs))
        assert loaded.score(songs, NEW["theme"]) > 0.8
    with pytest.raises(InputError, match="Only the stack"):
        loaded.predict_table(NEW, explain=True)


def run(command):
    return main(command.split())


def test_the_commands_flags(tmp_path, capsys, monkeypatch):
    monkeypatch.chdir(tmp_path)
    ids = [f"{n:05}" for n in range(len(OLD))]
    OLD.assign(id=ids, label=OLD["theme"] + "; sung").to_csv("songs.csv", index=False)
    assert not run("fit songs.csv --label label --no-tags --review check.csv --out m")
    assert "read as one class a song" in capsys.readouterr().out
    assert pd.read_csv("check.csv")["given_probability"].is_monotonic_increasing

    asked = "predict m songs.csv --out out.csv --keep id --keep label --explain --precision 0.8"
    assert not run(asked)
    table, said = pd.read_csv("out.csv", dtype=str), "".join(capsys.readouterr())
    assert table["id"].tolist() == ids and (table["label"] == table["label_input"]).mean() > 0.9
    assert (
        f"Accepted {(table['decision'] == 'accept').sum()} of 200" in said
        and "This batch" not in said
    )
    assert table["key_lines"].notna().all()

    pd.DataFrame({"lyrics": [FOREIGN] * 10}).to_csv("other.csv")
    assert not run("predict m other.csv --out out.csv")
    assert "This batch is unlike" in capsys.readouterr().err
    assert run("predict m other.csv --out out.csv --keep id") == 2
    assert run("fit songs.csv --label label --review songs.csv --out m") == 2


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
    for model, name in (folder, tmp_path), (folder, "no/such"), (FIXTURES / "format1", "no/such"):
        with pytest.raises(InputError, match="needs the encoder"):
            predict(model, [str(songs)], out, load_settings(overrides=[f"encoder.name={name}"]))
    copy = load_settings(overrides=[f"encoder.name={Encoder().folder()}"])
    predict(folder, [str(songs)], out, copy)
    assert pd.read_csv(out)["label"].tolist() == [NEW["theme"].iloc[0]]


def test_a_loaded_model_names_its_encoder_and_is_fitted_again_without_a_transformer(folder):
    loaded = LyricsClassifier.load(folder)
    assert loaded.encoder.folder() == Encoder().folder()
    again = clone(loaded).set_params(evaluate=False).fit(OLD[:20], np.arange(20) % 2)
    assert again.fitted_.extractor == loaded.fitted_.extractor
