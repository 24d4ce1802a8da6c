"""Compile an encoder and its adapter to ONNX. A process of its own, so serving needs no torch.

Usage: python -m ml.compile FOLDER ENCODER_JSON < adapter.safetensors
"""

import json
import shutil
import sys
import tempfile
from pathlib import Path

from filelock import FileLock

from ml.encoders import Encoder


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
    import onnx
    import torch
    from onnxruntime.quantization import quantize_dynamic
    from safetensors.torch import load

    from ml.network import Network

    network = Network(source, layers=encoder.layers, rank=encoder.rank).eval()
    weights = load(adapter)
    if weights.keys() != network.adapter().keys():
        raise ValueError("the adapter does not fit the encoder")
    network.load_state_dict(weights, strict=False)
    network.merge()
    torch.onnx.export(
        network,
        (torch.arange(1000, 1016)[None],),
        folder / "float32.onnx",
        input_names=["ids"],
        dynamic_shapes={"ids": {1: torch.export.Dim("tokens", min=2, max=512)}},
        external_data=False,
        verbose=False,
    )
    graph = onnx.load(folder / "float32.onnx")
    # The quantiser infers shapes again, and trips over the exporter's.
    del graph.graph.value_info[:]
    # Seven-bit weights cannot overflow on processors without VNNI, so all give the same scores.
    quantize_dynamic(
        graph,
        folder / "int8.onnx",
        op_types_to_quantize=["MatMul"],
        per_channel=True,
        reduce_range=True,
    )
    shutil.copyfile(Path(source, "tokenizer.json"), folder / "tokenizer.json")


if __name__ == "__main__":
    compile_once(Path(sys.argv[1]), Encoder(**json.loads(sys.argv[2])), sys.stdin.buffer.read())
