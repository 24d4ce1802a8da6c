"""Model versions' files, stored by hash so that versions share the stages they have in common."""

import hashlib
from pathlib import PurePath

from django.core.files.base import ContentFile
from django.core.files.storage import default_storage

from ml.serving.files import Manifest


def stored_name(manifest: Manifest, file: str) -> str:
    return f"models/{manifest['files'][file]}{PurePath(file).suffix}"


def read_file(name: str) -> bytes | None:
    """Return None if the file is missing, or is not what its name says."""
    try:
        with default_storage.open(name) as stored:
            content: bytes = stored.read()
    except FileNotFoundError:
        return None
    return content if hashlib.sha256(content).hexdigest() == PurePath(name).stem else None


def write_file(name: str, content: bytes) -> None:
    if read_file(name) is None:
        default_storage.delete(name)
        default_storage.save(name, ContentFile(content))


def is_whole(manifest: Manifest) -> bool:
    return all(read_file(stored_name(manifest, file)) is not None for file in manifest["files"])
