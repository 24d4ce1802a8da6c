"""Which model a community scores with."""

import json
from dataclasses import dataclass
from functools import lru_cache

from django.core.files.storage import default_storage

from ml.cascade import Cascade
from ml.files import Manifest, base_model, unpack
from moderation.models import Community, ModelVersion
from moderation.models.scoring import BASE_MODEL


@dataclass(frozen=True)
class LiveModel:
    name: str
    cascade: Cascade


def live_model(community: Community) -> LiveModel:
    """Asked for each batch, so that a promotion needs no restart. Never waits for BERT."""
    cascade = cascade_of(community.live_model)
    cascade.bert.prepare_in_background()
    return LiveModel(version_name(community.live_model), cascade)


def cascade_of(version: ModelVersion | None) -> Cascade:
    return _load(json.dumps(version.manifest)) if version else base_model()


def version_name(version: ModelVersion | None) -> str:
    return version.name if version else BASE_MODEL


def stored_name(manifest: Manifest, file: str) -> str:
    return f"models/{manifest['files'][file]}.safetensors"


@lru_cache(maxsize=64)
def _load(manifest_json: str) -> Cascade:
    manifest = json.loads(manifest_json)

    def read(file: str) -> bytes:
        with default_storage.open(stored_name(manifest, file)) as stored:
            content: bytes = stored.read()
        return content

    return unpack(manifest, read)
