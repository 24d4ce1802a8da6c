"""Compile an encoder and its adapter to ONNX. A process of its own, so serving needs no torch.

Usage: python -m ml.compiling FOLDER ENCODER_JSON < adapter.safetensors
"""

import json
import shutil
import sys
import tempfile
from pathlib import Path

from filelock import FileLock

from ml.serving.encoders import Encoder


def compile_once(folder: Path, encoder: Encoder, adapter: bytes) -> None:
    folder.parent.mkdir(parents=True, exist_ok=True)
    with FileLock(folder.with_suffix(".lock")):
        if folder.exists():
            return
        source = encoder.fetch()
        # The folder appears whole or not at all.
        with tempfile.TemporaryDirectory(dir=folder.parent) as scratch:
            draft = Path(scratch, "draft")
            draft.mkdir()
            _export(source, encoder, adapter, draft)
            draft.rename(folder)


def _export(source: str, encoder: Encoder, adapter: bytes, folder: Path) -> None:
    # These take seconds to import, which a process that finds the work done is spared.
    from safetensors.torch import load

    from ml.compiling.export import export
    from ml.compiling.lora_bert import LoraBert

    network = LoraBert(source, layers=encoder.layers, rank=encoder.rank).eval()
    weights = load(adapter)
    if weights.keys() != network.adapter().keys():
        raise ValueError("the adapter does not fit the encoder")
    network.load_state_dict(weights, strict=False)
    network.merge()
    # A multilingual vocabulary is most of the model.
    export(network, folder, small_embeddings=network.encoder.config.vocab_size > 100_000)
    shutil.copyfile(Path(source, "tokenizer.json"), folder / "tokenizer.json")


if __name__ == "__main__":
    compile_once(Path(sys.argv[1]), Encoder(**json.loads(sys.argv[2])), sys.stdin.buffer.read())
