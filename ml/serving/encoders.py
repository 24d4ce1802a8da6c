"""Where an encoder comes from, and where it is kept once compiled."""

import hashlib
import os
from dataclasses import dataclass
from pathlib import Path

from platformdirs import user_cache_path

from ml.serving.runtime import has_gpu

# Each encoder's revision on the hub, and the hashes of its files beside the weights.
_PINNED = {
    "sentence-transformers/all-MiniLM-L6-v2": (
        "1110a243fdf4706b3f48f1d95db1a4f5529b4d41",
        {
            "config.json": "953f9c0d463486b10a6871cc2fd59f223b2c70184f49815e7efbcab5d8908b41",
            "tokenizer.json": "be50c3628f2bf5bb5e3a7f17b1f74611b2561a3a27eeab05e5aa30f411572037",
        },
    ),
    "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2": (
        "e8f8c211226b894fcb81acc59f3b34ba3efd5f42",
        {
            "config.json": "6300193cb75e01cf80c96decef7187dfb33094d97cc1490b7ead6ff134476e4e",
            "tokenizer.json": "2c3387be76557bd40970cec13153b3bbf80407865484b209e655e5e4729076b8",
        },
    ),
}


@dataclass(frozen=True)
class Encoder:
    """A model on the Hugging Face hub, with the number of layers kept and the adapter's rank."""

    name: str
    sha256: str
    layers: int
    rank: int

    def fetch(self) -> str:
        """Return a folder that holds the encoder: the operator's, or else a download."""
        from huggingface_hub import snapshot_download

        revision, others = _PINNED[self.name]
        if given := os.environ.get("FLAGDESK_ENCODER_FOLDER"):
            own = Path(given, self.name.rpartition("/")[2])
            folder = str(own) if own.is_dir() else given
        else:
            files = ["config.json", "model.safetensors", "tokenizer*.json"]
            folder = snapshot_download(self.name, revision=revision, allow_patterns=files)
        # With any other file an adapter would give wrong scores and no error.
        for name, expected in {"model.safetensors": self.sha256, **others}.items():
            if sha256_of(Path(folder, name)) != expected:
                raise ValueError(f"{folder} does not hold the expected {name} of {self.name}")
        return folder


def sha256_of(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def compiled_folder(adapter_sha256: str) -> Path:
    cache = os.environ.get("FLAGDESK_CACHE") or user_cache_path("flagdesk")
    return Path(cache, f"bert-4-{'gpu' if has_gpu() else 'cpu'}-{adapter_sha256[:16]}")


def compiled_digest(folder: Path) -> str:
    return "".join(sha256_of(folder / name) for name in ("bert.onnx", "tokenizer.json"))


def is_compiled(folder: Path) -> bool:
    """Whether the folder is there, and as it was written."""
    try:
        return (folder / "sha256").read_bytes() == compiled_digest(folder).encode()
    except OSError:
        return False
