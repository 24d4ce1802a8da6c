"""A whole site in one zip file, which restores onto SQLite or PostgreSQL."""

import json
import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any
from zipfile import ZIP_DEFLATED, ZipFile

from django.apps import apps
from django.apps.registry import Apps
from django.conf import settings
from django.db import connection, models
from django.db.migrations.executor import MigrationExecutor

from moderation.models import ModelVersion
from moderation.record.batches import in_batches
from moderation.scoring.damage import check_models
from moderation.scoring.files import read_file
from moderation.scoring.versions import stored_names

FORMAT = 1
_APPS = ("moderation", "annotate", "account", "mfa", "socialaccount")


def back_up(path: Path) -> None:
    """Write the backup. It appears whole or not at all, and only its owner can read it."""
    check_models()
    draft = path.with_name(f"{path.name}.draft")
    try:
        with (
            open(draft, "wb", opener=lambda name, flags: os.open(name, flags, 0o600)) as file,
            ZipFile(file, "w", ZIP_DEFLATED, compresslevel=1) as archive,
            _snapshot(),
        ):
            _write(archive)
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)


@contextmanager
def _snapshot() -> Iterator[None]:
    """Read from one snapshot, without the lock that a transaction of ours would take."""
    is_sqlite = connection.vendor == "sqlite"
    with connection.cursor() as cursor:
        cursor.execute("BEGIN" if is_sqlite else "BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY")
        try:
            yield
        finally:
            cursor.execute("ROLLBACK")


def _write(archive: ZipFile) -> None:
    leaves = MigrationExecutor(connection).loader.graph.leaf_nodes()
    about = {"format": FORMAT, "migrations": [leaf for leaf in leaves if leaf[0] in _APPS]}
    archive.writestr("backup.json", json.dumps(about))
    # Private links, and the stand-ins for erased names, depend on it.
    archive.writestr("secret_key", settings.SECRET_KEY)
    # First, as training deletes the files of old versions.
    for name in stored_names(ModelVersion.objects.all()):
        # One that is damaged is left out. Its version cannot be made live again.
        if (content := read_file(name)) is not None:
            archive.writestr(name, content)
    for model in tables(apps):
        columns = [field.attname for field in model._meta.concrete_fields]
        with archive.open(table_name(model), "w", force_zip64=True) as table:
            table.write(_line(columns))
            for some in in_batches(model._base_manager.all(), *columns):
                table.write(b"".join(map(_line, some)))


def tables(registry: Apps) -> list[type[models.Model]]:
    own = (m for m in registry.get_models() if m._meta.app_label in _APPS and m._meta.managed)
    # Model files are in the zip as files.
    return [model for model in own if model._meta.model_name != "filepart"]


def table_name(model: type[models.Model]) -> str:
    return f"tables/{model._meta.label_lower}.jsonl"


def _line(values: Any) -> bytes:
    return f"{json.dumps(values, default=str)}\n".encode()
