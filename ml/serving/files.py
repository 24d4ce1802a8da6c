"""A model as files: safetensors, and a JSON manifest that describes them and holds their hashes."""

import hashlib
import json
from collections.abc import Callable
from dataclasses import asdict
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np
from safetensors.numpy import load, save

from ml.scores import CATEGORIES
from ml.serving import format_1
from ml.serving.bert import Bert
from ml.serving.cascade import Cascade
from ml.serving.classifiers.classifier import LastStage
from ml.serving.classifiers.context_head import ContextHead
from ml.serving.classifiers.neural import NeuralClassifier
from ml.serving.classifiers.tiered import TieredClassifier
from ml.serving.encoders import Encoder
from ml.serving.head import Head
from ml.serving.ngram_tiers import NgramTiers
from ml.text.ngrams import WIDTH

Manifest = dict[str, Any]

# This format calls the n-gram stage "tiered" (tiers.safetensors), and the tiered recipe "chain".
FORMAT = 2
BASE_FOLDER = Path(__file__).parents[1] / "weights"
ENGLISH = "english"
# The models that ship. They share one n-gram stage, whose file is in the first folder alone.
BASES = {ENGLISH: BASE_FOLDER, "multilingual": BASE_FOLDER / "multilingual"}
_LAST_STAGES: dict[str, type[LastStage]] = {
    "context": ContextHead,
    "neural": NeuralClassifier,
    "chain": TieredClassifier,
}
# The n-gram stage's weights are stored as multiples of this, in a byte each.
_WEIGHT_STEP = 1 / 8

# Stages by hash, so that every community's model shares one copy of them in memory.
_stages: dict[str, Any] = {}


class BadModel(ValueError):
    """The files are not the model that their manifest describes."""


def pack(cascade: Cascade, **about: object) -> tuple[Manifest, dict[str, bytes]]:
    """Return the manifest, with `about` in it, and each file's content."""
    heads = {"quick": cascade.quick, "full": cascade.full}
    files = {
        "tiers.safetensors": _pack_ngram_tiers(cascade.ngram_tiers),
        "adapter.safetensors": cascade.bert.adapter,
        **{f"{name}.safetensors": _pack_head(head) for name, head in heads.items()},
    }
    last_stages = []
    if last := cascade.last:
        files |= last.files
        name = next(name for name, kind in _LAST_STAGES.items() if isinstance(last, kind))
        last_stages = [{"name": name, "files": list(last.files), **last.settings}]
    manifest = {
        "format": FORMAT,
        **about,
        "languages": list(cascade.languages),
        "classes": list(CATEGORIES),
        "stages": [
            {"name": "tiered", "calibration": "quick.safetensors", "exit": cascade.exit_threshold},
            {
                "name": "bert",
                "calibration": "full.safetensors",
                "encoder": asdict(cascade.bert.encoder),
            },
            *last_stages,
        ],
        "files": {name: hashlib.sha256(content).hexdigest() for name, content in files.items()},
    }
    return manifest, files


def unpack(manifest: Manifest, read: Callable[[str], bytes]) -> Cascade:
    """Build the cascade. `read` is given a file's name."""
    if manifest.get("format") not in (1, FORMAT):
        raise BadModel(
            f"this release reads model formats 1 and {FORMAT}, not {manifest.get('format')}"
        )

    def checked(name: str) -> bytes:
        content = read(name)
        if hashlib.sha256(content).hexdigest() != manifest["files"][name]:
            raise BadModel(f"{name} does not match the hash in its manifest")
        return content

    def shared(name: str, build: Callable[[bytes], object]) -> Any:
        content, key = checked(name), manifest["files"][name]
        if key not in _stages:
            _stages[key] = build(content)
        return _stages[key]

    def last_stage(name: str, files: list[str], **settings: Any) -> LastStage:
        return _LAST_STAGES[name](settings, {file: checked(file) for file in files})

    ngram, bert, *last = manifest["stages"]
    return Cascade(
        ngram_tiers=shared("tiers.safetensors", _unpack_ngram_tiers),
        bert=shared("adapter.safetensors", lambda file: Bert(Encoder(**bert["encoder"]), file)),
        quick=_unpack_head(checked(ngram["calibration"])),
        full=_unpack_head(checked(bert["calibration"])),
        exit_threshold=ngram["exit"],
        languages=tuple(manifest["languages"]),
        last=last_stage(**last[0]) if last else None,
    )


def is_on_an_old_base(manifest: Manifest) -> bool:
    """Whether the model was trained from a base that no longer ships."""
    shipped = {read_manifest(folder)["files"]["adapter.safetensors"] for folder in BASES.values()}
    return manifest["files"]["adapter.safetensors"] not in shipped


def write_folder(folder: Path, manifest: Manifest, files: dict[str, bytes]) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    for name, content in files.items():
        (folder / name).write_bytes(content)
    (folder / "manifest.json").write_text(json.dumps(manifest, indent=2) + "\n")


def read_manifest(folder: Path) -> Manifest:
    manifest: Manifest = json.loads((folder / "manifest.json").read_bytes())
    return manifest


def read_folder(folder: Path) -> Cascade:
    return unpack(read_manifest(folder), lambda name: (folder / name).read_bytes())


def base_model(name: str = ENGLISH) -> Cascade:
    """Return a model that ships with Flagdesk."""
    return _cached_base_model(name)


@cache
def _cached_base_model(name: str) -> Cascade:
    def read(file: str) -> bytes:
        return ((BASE_FOLDER if file == "tiers.safetensors" else BASES[name]) / file).read_bytes()

    return unpack(read_manifest(BASES[name]), read)


def _pack_ngram_tiers(stage: NgramTiers) -> bytes:
    arrays = {"rarity": stage.idf, "bias": stage.bias, "step": [_WEIGHT_STEP]}
    steps = (stage.weights / _WEIGHT_STEP).round().clip(-127, 127)
    return save(
        {name: np.ascontiguousarray(array, np.float16) for name, array in arrays.items()}
        | {"weights": np.ascontiguousarray(steps, np.int8)}
    )


def _unpack_ngram_tiers(content: bytes) -> NgramTiers:
    arrays = {name: array.astype(np.float32) for name, array in load(content).items()}
    if "step" not in arrays:
        arrays = format_1.ngram_tiers(arrays)
    return NgramTiers(
        idf=arrays["rarity"], weights=arrays["weights"] * arrays["step"], bias=arrays["bias"]
    )


def _pack_head(head: Head) -> bytes:
    """Serialise a head. Only its nonzero n-gram weights are stored, as most are zero."""
    columns = np.flatnonzero(head.ngram_weights).astype(np.int32)
    return save(
        vars(head) | {"ngram_columns": columns, "ngram_weights": head.ngram_weights[columns]}
    )


def _unpack_head(content: bytes) -> Head:
    arrays = load(content)
    if "blend" not in arrays:
        arrays = format_1.head(arrays)
    ngram_weights = np.zeros(WIDTH, np.float32)
    ngram_weights[arrays["ngram_columns"]] = arrays["ngram_weights"]
    return Head(ngram_weights, arrays["stage_weights"], arrays["bias"], arrays["blend"])
