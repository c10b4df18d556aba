"""Encoders other than the paper's, and machines and networks that do not behave."""

import errno
import json
import shutil
import subprocess
import sys
from dataclasses import replace
from unittest.mock import Mock

import huggingface_hub
import numpy as np
import pytest
import torch
from huggingface_hub import constants
from huggingface_hub.utils import _http
from safetensors.numpy import load_file, save_file
from sentence_transformers import SentenceTransformer
from sentence_transformers.sentence_transformer import modules
from tokenizers import Tokenizer
from transformers import BertConfig, BertModel, BertTokenizer

from sfl_lyrics import InputError, embed
from sfl_lyrics.embedding import runtime
from sfl_lyrics.embedding.device import best_device, cpu_has
from sfl_lyrics.embedding.encoder import Encoder
from sfl_lyrics.embedding.sentences import embed_with
from sfl_lyrics.embedding.store import EmbeddingCache
from sfl_lyrics.storage.cache import note_once

WORDS = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", "sea", "road", "home"]
TEXTS = ["sea road", "home 바다", "sea " * 20 + "road " * 400 + "home " * 200]


@pytest.fixture(autouse=True)
def fresh(tmp_path, monkeypatch):
    monkeypatch.setenv("SFL_LYRICS_CACHE", str(tmp_path / "cache"))
    note_once.cache_clear()
    runtime.load_encoder.cache_clear()


@pytest.fixture(scope="module")
def bare(tmp_path_factory):
    """A tiny BERT with random weights, as the transformers library saves it."""
    torch.manual_seed(0)
    folder = tmp_path_factory.mktemp("bare")
    sizes = {"hidden_size": 16, "intermediate_size": 16, "num_attention_heads": 2}
    BertModel(BertConfig(vocab_size=8, num_hidden_layers=1, **sizes)).save_pretrained(folder)
    BertTokenizer({word: n for n, word in enumerate(WORDS)}).save_pretrained(folder)
    return folder


def saved(folder, *steps, **options):
    model = SentenceTransformer(modules=steps, device="cpu", **options)
    model.save(str(folder), create_model_card=False)
    return folder


@pytest.fixture
def tiny(bare, tmp_path):
    return saved(tmp_path / "tiny", modules.Transformer(str(bare)), modules.Pooling(16))


def edit(path, **changes):
    path.write_text(json.dumps(json.loads(path.read_bytes()) | changes))


def assert_matches_the_library(folder, reference=None):
    stock = SentenceTransformer(str(reference or folder), device="cpu")
    ours = embed(TEXTS, encoder=str(folder), precision="float32")
    np.testing.assert_allclose(ours, stock.encode(TEXTS, normalize_embeddings=True), atol=1e-5)


@pytest.mark.parametrize(
    ("file", "key", "length"),
    [
        ("sentence_bert_config.json", "max_seq_length", 16),
        ("tokenizer_config.json", "model_max_length", 300),
        ("tokenizer_config.json", "model_max_length", int(1e30)),
    ],
)
def test_an_encoder_reads_its_own_length(tiny, file, key, length):
    edit(tiny / file, **{key: length})
    assert Encoder(str(tiny)).resolved().max_tokens == min(length, 512)
    assert Encoder(str(tiny), max_tokens=256).resolved().max_tokens == 256
    assert_matches_the_library(tiny)


def test_other_kinds_of_encoder(bare, tmp_path):
    assert_matches_the_library(bare)
    steps = modules.Transformer(str(bare)), modules.Pooling(16, "cls"), modules.Dense(16, 4)
    assert_matches_the_library(saved(tmp_path / "dense", *steps))


def test_truncate_dim_is_honoured_but_not_for_a_model_of_format_1(tiny):
    edit(tiny / "config_sentence_transformers.json", truncate_dim=4)
    assert_matches_the_library(tiny)
    old = {"name": str(tiny), "revision": "main", "max_tokens": 256, "precision": "float32"}
    assert Encoder.from_record(old).record() == old
    assert embed_with(Encoder.from_record(old), TEXTS).shape == (3, 16)
    assert embed_with(Encoder.from_record(Encoder(str(tiny)).record()), TEXTS).shape == (3, 4)


@pytest.fixture
def table(bare):
    tokenizer = Tokenizer.from_file(str(bare / "tokenizer.json"))
    return modules.StaticEmbedding(tokenizer, torch.randn(8, 6))


def test_static_models_of_sentence_transformers(table, tmp_path):
    prompt = {"prompts": {"song": "home "}, "default_prompt_name": "song"}
    assert_matches_the_library(saved(tmp_path / "a", table, modules.Normalize(), **prompt))
    assert_matches_the_library(saved(tmp_path / "b", table, modules.Dense(6, 3)))
    assert not embed([""], encoder=str(saved(tmp_path / "c", table))).any()


@pytest.mark.parametrize("shared_rows", [False, True])
def test_static_models_of_model2vec(table, tmp_path, shared_rows):
    folder, rng = saved(tmp_path / "listed", table), np.random.default_rng(0)
    arrays = {"embeddings": rng.normal(size=(8, 6)).astype(np.float32)}
    if shared_rows:
        arrays |= {"mapping": np.arange(8) % 3, "weights": rng.random(8)}
    save_file(arrays, folder / "model.safetensors")
    (folder / "config.json").write_text('{"model_type": "model2vec", "normalize": true}')
    assert_matches_the_library(folder)
    early = shutil.copytree(folder, tmp_path / "early", ignore=lambda *_: ["modules.json"])
    assert_matches_the_library(early, reference=folder)


def test_the_default_folder_and_a_static_model_need_neither_torch_nor_a_network(table, tmp_path):
    Encoder().folder()
    script = f"""import sys
from sfl_lyrics.embedding.sentences import Encoder, embed
Encoder().folder(), embed(["sea"], encoder={str(saved(tmp_path / "static", table))!r})
sys.exit(", ".join({{"torch", "huggingface_hub.file_download"}} & set(sys.modules)) or None)"""
    subprocess.run([sys.executable, "-c", script], check=True)


def test_a_changed_folder_is_noticed(tiny):
    recorded = Encoder(str(tiny)).resolved()
    edit(tiny / "config.json", layer_norm_eps=1)
    with pytest.raises(InputError, match="has changed"):
        recorded.resolved()


@pytest.mark.parametrize("name", ["model.safetensors", "modules.json"])
def test_a_cut_file_is_one_message(tiny, name):
    (tiny / name).write_bytes((tiny / name).read_bytes()[:30])
    with pytest.raises(InputError, match="encoder"):
        embed(TEXTS, encoder=str(tiny))


def test_a_copy_with_dangling_links_says_how_to_copy(tiny, link):
    (tiny / "vocab.txt").unlink(missing_ok=True)
    link(tiny / "vocab.txt", "../../blobs/0123")
    with pytest.raises(InputError, match="cp -RL"):
        Encoder(str(tiny)).folder()


def scale_word(folder, word, factor):
    weights = load_file(folder / "model.safetensors")
    weights["embeddings.word_embeddings.weight"][WORDS.index(word)] *= factor
    save_file(weights, folder / "model.safetensors", {"format": "pt"})


def test_songs_that_overflow_float16_are_embedded_in_float32(tiny, capsys):
    scale_word(tiny, "home", 1e8)
    half = replace(Encoder(str(tiny)).resolved(), precision="float16")
    assert np.isfinite(runtime.encode(half, TEXTS[:2])).all(axis=1).tolist() == [True, False]
    exact = embed(TEXTS, encoder=str(tiny), max_tokens=half.max_tokens, precision="float32")
    np.testing.assert_allclose(embed_with(half, TEXTS[:2]), exact[:2], atol=1e-2)
    assert "overflows in float16" in capsys.readouterr().err


def test_a_vector_that_is_not_finite_is_refused_and_never_cached(tiny):
    scale_word(tiny, "home", np.nan)
    for _ in range(2):
        with pytest.raises(InputError, match="not finite"):
            embed(TEXTS, encoder=str(tiny))
    EmbeddingCache("test").put(["song"], np.float32([[np.nan, 1]]))
    assert not list(EmbeddingCache("test").get(["song"]))


def test_a_gpu_without_kernels_gives_way_to_the_cpu(tiny, monkeypatch, capsys):
    expected, ones = embed(TEXTS, encoder=str(tiny), device="cpu"), torch.ones

    def without_kernels(*shape, **options):
        if str(options.get("device")).startswith("cuda"):
            raise RuntimeError("CUDA error: no kernel image is available")
        return ones(*shape, **options)

    monkeypatch.setattr(torch.cuda, "is_available", lambda: True)
    monkeypatch.setattr(torch, "ones", without_kernels)
    assert best_device("cpu") == "cpu"
    assert "cannot be used" not in capsys.readouterr().err
    np.testing.assert_array_equal(embed(TEXTS, encoder=str(tiny)), expected)
    assert capsys.readouterr().err.count("no kernel image") == 1


def test_a_working_gpu_is_used_unless_another_device_is_named(monkeypatch):
    monkeypatch.setattr(torch.cuda, "is_available", lambda: True)
    monkeypatch.setattr(torch, "ones", lambda *shape, device: torch.eye(2))
    assert [best_device(name) for name in ("auto", "cuda:1", "cpu")] == ["cuda", "cuda:1", "cpu"]
    assert Encoder().resolved().precision == "float16" != Encoder(device="cpu").resolved().precision
    with pytest.raises(InputError, match="Unknown device"):
        best_device("gpu")


@pytest.mark.skipif(not cpu_has("avx2"), reason="our own pass needs an x86 CPU")
@pytest.mark.parametrize("lack", ["operators", "capabilities"])
def test_an_older_torch_uses_sentence_transformers(tiny, monkeypatch, lack):
    encoder = Encoder(str(tiny), precision="float32").resolved()
    assert type(runtime.load_encoder.__wrapped__(encoder)).__name__ == "Bert"
    if lack == "operators":
        monkeypatch.setattr(torch.ops, "mkldnn", object())
    else:
        monkeypatch.delattr(torch.cpu, "get_capabilities")
    assert isinstance(runtime.load_encoder(encoder), runtime.AnyModel)
    assert_matches_the_library(tiny)
    with pytest.raises(InputError, match="int8 needs"):
        embed(TEXTS, encoder=str(tiny), precision="int8")


@pytest.fixture
def hub(tmp_path, monkeypatch):
    """Give the hub's real client an empty cache, and a mock in place of the network."""
    answer = Mock()
    http = sys.modules[type(huggingface_hub.get_session()).__module__.partition(".")[0]]
    client = http.Client(transport=http.MockTransport(lambda request: answer(http, request)))
    monkeypatch.setattr(_http, "_GLOBAL_CLIENT", client)
    monkeypatch.setattr(constants, "HF_HUB_CACHE", str(tmp_path / "hub"))
    monkeypatch.setattr(constants, "HF_HUB_OFFLINE", False)
    monkeypatch.setattr("time.sleep", lambda _: None)
    return answer


def fails_with(message, name="some/model"):
    with pytest.raises(InputError, match=f"could not be downloaded.*{message}") as caught:
        Encoder(name).folder()
    assert "\n" not in str(caught.value)


@pytest.mark.parametrize(
    ("status", "code", "message"),
    [
        (429, "", "limiting your requests"),
        (401, "GatedRepo", "is gated"),
        (403, "GatedRepo", "is gated"),
        (401, "RepoNotFound", "no public model of that name"),
        (404, "RevisionNotFound", "name and revision"),
        (503, "", "error 503"),
    ],
)
def test_each_refusal_of_the_hub_has_its_own_remedy(hub, status, code, message):
    hub.side_effect = lambda http, _: http.Response(status, headers={"X-Error-Code": code})
    fails_with(message)


def test_no_connection_offline_mode_and_a_mistyped_folder(hub, monkeypatch):
    def unreachable(http, _):
        raise http.ConnectError("no route")

    hub.side_effect = unreachable
    fails_with("Check your connection")
    fails_with("No folder has that name", "./models/my/encoder")
    monkeypatch.setattr(constants, "HF_HUB_OFFLINE", True)
    fails_with("Offline mode is on")


def test_a_download_onto_a_full_disk_names_the_place(hub):
    hub.side_effect = OSError(errno.ENOSPC, "No space left")
    fails_with("hub: No space left")
