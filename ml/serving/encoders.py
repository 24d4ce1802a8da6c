"""Where an encoder comes from, and where it is kept once compiled."""

import hashlib
import os
from dataclasses import dataclass
from pathlib import Path

from platformdirs import user_cache_path

from ml.serving.runtime import has_gpu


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

        folder = os.environ.get("FLAGDESK_ENCODER_FOLDER") or snapshot_download(
            self.name, allow_patterns=["config.json", "model.safetensors", "tokenizer*.json"]
        )
        # On other weights an adapter would give wrong scores and no error.
        with Path(folder, "model.safetensors").open("rb") as weights:
            if hashlib.file_digest(weights, "sha256").hexdigest() != self.sha256:
                raise ValueError(f"{folder} does not hold the expected weights of {self.name}")
        return folder


def compiled_folder(adapter_sha256: str) -> Path:
    cache = os.environ.get("FLAGDESK_CACHE") or user_cache_path("flagdesk")
    return Path(cache, f"bert-3-{'gpu' if has_gpu() else 'cpu'}-{adapter_sha256[:16]}")
