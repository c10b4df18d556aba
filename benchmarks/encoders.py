"""Our encoder beside sentence-transformers and OpenVINO. Prints songs a second and cosines as JSON.

python -m benchmarks.encoders TEXTS.json [--float32]
"""

import json
import os
import sys
from collections.abc import Callable
from functools import partial
from pathlib import Path

import numpy as np
from huggingface_hub import hf_hub_download
from sentence_transformers import SentenceTransformer
from tokenizers import Tokenizer

from benchmarks.timing import interleaved
from sfl_lyrics.features.encoder import Encoder
from sfl_lyrics.features.runtime import load_encoder

Embed = Callable[[list[str]], np.ndarray]


def openvino() -> Embed:
    """Peer (b): bfloat16, one stream a core, and no padding."""
    os.environ["CI"] = "true"  # which switches its telemetry off
    import openvino as ov

    tokenizer = Tokenizer.from_file(str(Encoder().folder() / "tokenizer.json"))
    tokenizer.no_padding()
    tokenizer.enable_truncation(Encoder.max_tokens)
    options = {"INFERENCE_PRECISION_HINT": "bf16", "PERFORMANCE_HINT": "THROUGHPUT"}
    onnx = hf_hub_download("Xenova/all-MiniLM-L6-v2", "onnx/model.onnx")
    model = ov.Core().compile_model(onnx, "CPU", options | {"NUM_STREAMS": os.cpu_count()})
    queue = ov.AsyncInferQueue(model)

    def embed(texts: list[str]) -> np.ndarray:
        means = np.empty((len(texts), 384), np.float32)
        queue.set_callback(lambda done, i: np.mean(done.output_tensors[0].data[0], 0, out=means[i]))
        for row, encoding in enumerate(tokenizer.encode_batch(texts)):
            ids = np.array([encoding.ids])
            masks = {"attention_mask": np.ones_like(ids), "token_type_ids": np.zeros_like(ids)}
            queue.start_async({"input_ids": ids, **masks}, row)
        queue.wait_all()
        return means / np.linalg.norm(means, axis=1, keepdims=True)

    return embed


def compare(texts: list[str], float32: bool) -> dict[str, dict[str, float]]:
    rivals: dict[str, Embed] = {"stock": SentenceTransformer(Encoder.name).encode}
    for precision in ["float32"] if float32 else ["auto", "int8"]:
        rivals[precision] = load_encoder(Encoder(precision=precision).resolved())
    if not float32:
        rivals["openvino"] = openvino()
    vectors: dict[str, np.ndarray] = {}

    def run(name: str) -> None:
        vectors[name] = rivals[name](texts)

    times = interleaved({name: partial(run, name) for name in rivals})
    cosines = {name: (found * vectors["stock"]).sum(axis=1) for name, found in vectors.items()}
    return {
        name: {"rate": len(texts) / times[name], "lowest": float(c.min()), "mean": float(c.mean())}
        for name, c in cosines.items()
    }


if __name__ == "__main__":
    print(json.dumps(compare(json.loads(Path(sys.argv[1]).read_text()), "--float32" in sys.argv)))
