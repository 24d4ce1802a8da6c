"""Compile an encoder and its adapter to ONNX. A process of its own, which frees its memory.

Usage: python -m ml.compiling FOLDER ENCODER_JSON < adapter.safetensors
"""

import json
import shutil
import sys
import tempfile
from pathlib import Path

from safetensors.numpy import load, load_file

from ml.compiling.graph import Graph, merged
from ml.file_lock import file_lock
from ml.serving.encoders import Encoder, compiled_digest, is_compiled
from ml.serving.runtime import has_gpu


def compile_once(folder: Path, encoder: Encoder, adapter: bytes) -> None:
    folder.parent.mkdir(parents=True, exist_ok=True)
    with file_lock(folder.with_suffix(".lock")):
        if is_compiled(folder):
            return
        shutil.rmtree(folder, ignore_errors=True)
        source = encoder.fetch()
        # The folder appears whole or not at all.
        with tempfile.TemporaryDirectory(dir=folder.parent) as scratch:
            draft = Path(scratch, "draft")
            draft.mkdir()
            _export(source, encoder, adapter, draft)
            (draft / "sha256").write_text(compiled_digest(draft))
            draft.rename(folder)


def _export(source: str, encoder: Encoder, adapter: bytes, folder: Path) -> None:
    weights = merged(load_file(Path(source, "model.safetensors")), load(adapter))
    config = json.loads(Path(source, "config.json").read_bytes())
    graph = Graph(weights, config, int8=not has_gpu()).build(encoder.layers)
    (folder / "bert.onnx").write_bytes(graph.SerializeToString())
    shutil.copyfile(Path(source, "tokenizer.json"), folder / "tokenizer.json")


if __name__ == "__main__":
    compile_once(Path(sys.argv[1]), Encoder(**json.loads(sys.argv[2])), sys.stdin.buffer.read())
