"""A whole site in one zip file, which restores onto SQLite or PostgreSQL."""

import json
import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from importlib import import_module
from itertools import islice
from pathlib import Path
from typing import Any
from zipfile import ZIP_DEFLATED, ZipFile

from django.apps import apps
from django.apps.registry import Apps
from django.conf import settings
from django.core.files.storage import default_storage
from django.core.management import call_command
from django.core.management.color import no_style
from django.db import connection, models, transaction
from django.db.migrations.executor import MigrationExecutor
from django.utils import timezone

from moderation.models import Comment, Community, ModelVersion, SearchEntry
from moderation.record.change import CHUNK
from moderation.record.errors import Refused
from moderation.scoring.live_model import stored_name
from moderation.scoring.versions import store_files, stored_names

FORMAT = 1
# On average, over days. Five million comments a day make 58.
_MOST_EVENTS_A_SECOND = 100
_APPS = ("moderation", "annotate", "account", "mfa", "socialaccount")
# Backups of 0.1.0 have two-factor devices in the table of an app that is gone.
_DEVICES = "tables/otp_totp.totpdevice.jsonl"
# Written as text, and parsed again.
_AS_TEXT = (models.DateField, models.UUIDField)


def back_up(path: Path) -> None:
    """Write the backup. It appears whole or not at all, and only its owner can read it."""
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


def restore(path: Path) -> None:
    """Load a backup into a database with no tables, as it was written, and then migrate it."""
    if connection.introspection.table_names():
        raise Refused(
            "This site's database is not empty. Restore into a new data folder or database."
        )
    with ZipFile(path) as archive:
        about = json.loads(archive.read("backup.json"))
        executor = MigrationExecutor(connection)
        migrations = [(app, name) for app, name in about["migrations"] if app != "otp_totp"]
        if about["format"] != FORMAT or not set(migrations) <= executor.loader.graph.nodes.keys():
            raise Refused("This backup is from a newer release of Flagdesk.")
        if damaged := archive.testzip():
            raise Refused(f"The backup is damaged, in {damaged}.")
        _load(archive, executor.migrate(migrations).apps)
        call_command("migrate", verbosity=0)
        if _DEVICES in archive.namelist():
            columns, *rows = map(json.loads, archive.read(_DEVICES).splitlines())
            devices = [dict(zip(columns, row, strict=True)) for row in rows]
            import_module("moderation.migrations.0014_two_factor").move_devices(apps, devices)
        _skip_lost_numbers()
        for version in ModelVersion.objects.all():
            manifest = version.manifest
            store_files(
                manifest,
                {name: archive.read(stored_name(manifest, name)) for name in manifest["files"]},
            )
        key = settings.DATA_DIR / "secret_key"
        key.touch(mode=0o600)
        key.write_bytes(archive.read("secret_key"))
    for some in _batches(Comment.objects.select_related("current").iterator()):
        SearchEntry.index(some)


def _skip_lost_numbers() -> None:
    """Number new events past any that the site can have sent since the backup was made.

    Otherwise a platform would take them for ones that it has had already.
    """
    for community in Community.objects.all():
        last = community.events.order_by("number").last()
        since = timezone.now() - (last.created_at if last else community.created_at)
        lost = _MOST_EVENTS_A_SECOND * (max(int(since.total_seconds()), 0) + 60)
        community.first_event_number = (
            max(last.number if last else 0, community.first_event_number) + lost
        )
        community.save(update_fields=["first_event_number"])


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
        with (
            default_storage.open(name) as stored,
            archive.open(name, "w", force_zip64=True) as copy,
        ):
            shutil.copyfileobj(stored, copy)
    for model in _tables(apps):
        columns = [field.attname for field in model._meta.concrete_fields]
        rows = model._base_manager.order_by("pk").values_list(*columns).iterator()
        with archive.open(_name(model), "w", force_zip64=True) as table:
            table.write(_line(columns))
            for some in _batches(rows):
                table.write(b"".join(map(_line, some)))


@transaction.atomic
def _load(archive: ZipFile, then: Apps) -> None:
    for model in _tables(then):
        with archive.open(_name(model)) as table:
            fields = {field.attname: field for field in model._meta.concrete_fields}
            columns = [fields[name] for name in json.loads(table.readline())]
            for field in columns:
                if isinstance(field, models.DateField):
                    # Or Django would stamp the row with the time of the restore.
                    field.auto_now = field.auto_now_add = False
            rows = (
                model(
                    **{
                        f.attname: f.to_python(v) if isinstance(f, _AS_TEXT) else v
                        for f, v in zip(columns, json.loads(line), strict=True)
                    }
                )
                for line in table
            )
            for some in _batches(rows):
                model._base_manager.bulk_create(some)
    with connection.cursor() as cursor:
        for statement in connection.ops.sequence_reset_sql(no_style(), _tables(then)):
            cursor.execute(statement)


def _tables(registry: Apps) -> list[type[models.Model]]:
    return [m for m in registry.get_models() if m._meta.app_label in _APPS and m._meta.managed]


def _name(model: type[models.Model]) -> str:
    return f"tables/{model._meta.label_lower}.jsonl"


def _line(values: Any) -> bytes:
    return f"{json.dumps(values, default=str)}\n".encode()


def _batches(rows: Iterator[Any]) -> Iterator[list[Any]]:
    return iter(lambda: list(islice(rows, 5 * CHUNK)), [])
