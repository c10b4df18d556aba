"""Word vectors, against the table and tokenizer used directly."""

import numpy as np
import pytest
from safetensors.numpy import load_file
from tokenizers import Tokenizer

from sfl_lyrics.corpus.demo import demo_corpus
from sfl_lyrics.embedding.word_vectors import WordBags, WordVectors

TEXTS = [*demo_corpus(40)["lyrics"], "Saudade do meu coração", "바다 위의 노래", "Đêm nay mưa rơi"]


@pytest.fixture(scope="module")
def fitted():
    return WordVectors.fit(TEXTS[:30])


def test_a_vector_worked_from_the_files():
    fitted = WordVectors.fit(["tide lanternlight", "tide", "road"])
    folder = fitted.encoder.folder()
    table = load_file(folder / "model.safetensors")["embeddings.word_embeddings.weight"]
    vocabulary = Tokenizer.from_file(str(folder / "tokenizer.json")).get_vocab()
    tide, glow = (
        table[vocabulary["tide"]],
        table[[vocabulary["lantern"], vocabulary["##light"]]].sum(0),
    )
    wanted = np.log(5 / 3) * tide / np.linalg.norm(tide) + np.log(5 / 2) * glow / np.linalg.norm(
        glow
    )
    found = fitted.transform(["Tide, tide, lanternlight!"])[0]
    assert np.allclose(found, wanted / np.linalg.norm(wanted), atol=1e-6)
    assert len(bytes.fromhex(fitted.encoder.revision)) == 20


def test_batch_repeats_line_breaks_and_saving_change_no_bit(fitted):
    together, saved = fitted.transform(TEXTS), WordVectors.from_arrays(fitted.to_arrays())
    assert np.allclose(np.linalg.norm(together, axis=1), 1)
    assert np.array_equal(fitted.transform(WordBags.of(TEXTS)[::-1]), together[::-1])
    for text, vector in zip(TEXTS, together, strict=True):
        for written in (text, f"{text}\n" * 3, " ".join(text.split() * 2)):
            assert np.array_equal(saved.transform([written])[0], vector)


def test_the_end_of_a_long_song_counts_and_no_words_give_zeros(fitted):
    long = " ".join(TEXTS[:20])
    whole, longer, empty = fitted.transform([long, f"{long} zeppelin", "..."])
    assert not np.allclose(whole, longer) and not empty.any()
    assert fitted.transform([]).shape == (0, 384)
