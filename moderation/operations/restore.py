"""Load a backup into a new site: all of it, or nothing."""

import json
import os
from contextlib import suppress
from importlib import import_module
from itertools import batched
from pathlib import Path
from zipfile import ZipFile

from django.apps import apps
from django.apps.registry import Apps
from django.conf import settings
from django.core.management import call_command
from django.core.management.color import no_style
from django.db import DatabaseError, connection, models, transaction
from django.db.migrations.executor import MigrationExecutor
from django.utils import timezone

from moderation.models import Comment, Community, SearchEntry
from moderation.operations.backup import FORMAT, table_name, tables
from moderation.record.batches import in_batches
from moderation.record.errors import Refused
from moderation.record.rows import insert, like
from moderation.scoring.files import write_file

# This table is there from a restore's first step to its last. No command opens such a site.
UNFINISHED = "unfinished_restore"
_ROWS = 1000
# On average, over days. Five million comments a day make 58.
_MOST_EVENTS_A_SECOND = 100
# Backups of 0.1.0 have two-factor devices in the table of an app that is gone.
_DEVICES = "tables/otp_totp.totpdevice.jsonl"
# Written as text, and parsed again.
_AS_TEXT = (models.DateField, models.UUIDField)


def restore(path: Path) -> None:
    """Load a backup as it was written, and then migrate it. After a failure it can be run again."""
    if (found := connection.introspection.table_names()) and UNFINISHED not in found:
        raise Refused(
            "This site's database is not empty. Restore into a new data folder or database."
        )
    with ZipFile(path) as archive:
        migrations = _checked(archive)
        _drop_every_table()
        try:
            _execute(f"CREATE TABLE {UNFINISHED} (id integer)")
            then = MigrationExecutor(connection).migrate(migrations).apps
            # Or SQLite would search the tables loaded so far for each row that they may refer to.
            with connection.constraint_checks_disabled():
                _load(archive, then)
            call_command("migrate", verbosity=0)
            _finish(archive)
            _execute(f"DROP TABLE {UNFINISHED}")
        except BaseException:
            with suppress(DatabaseError):
                _drop_every_table()
            raise


def _checked(archive: ZipFile) -> list[tuple[str, str]]:
    """Return the migrations that the backup was made at, or raise Refused."""
    about = json.loads(archive.read("backup.json"))
    migrations = [(app, name) for app, name in about["migrations"] if app != "otp_totp"]
    known = MigrationExecutor(connection).loader.graph.nodes.keys()
    if about["format"] != FORMAT or not set(migrations) <= known:
        raise Refused("This backup is from a newer release of Flagdesk.")
    if damaged := archive.testzip():
        raise Refused(f"The backup is damaged, in {damaged}.")
    if os.environ.get("FLAGDESK_SECRET_KEY", "") not in ("", archive.read("secret_key").decode()):
        raise Refused("Set FLAGDESK_SECRET_KEY to the backup's own, which is in its secret_key.")
    return migrations


def _finish(archive: ZipFile) -> None:
    if _DEVICES in archive.namelist():
        columns, *rows = map(json.loads, archive.read(_DEVICES).splitlines())
        devices = [dict(zip(columns, row, strict=True)) for row in rows]
        import_module("moderation.migrations.0014_two_factor").move_devices(apps, devices)
    _skip_lost_numbers()
    for name in archive.namelist():
        if name.startswith("models/") and not name.endswith("/"):
            write_file(name, archive.read(name))
    comments = Comment.objects.select_related("current").only("community", "current__text")
    for some in in_batches(Comment.objects.all(), "pk"):
        SearchEntry.index(comments.filter(pk__in=[id for (id,) in some]))
    (draft := settings.DATA_DIR / "secret_key.draft").touch(mode=0o600)
    draft.write_bytes(archive.read("secret_key"))
    draft.replace(draft.with_suffix(""))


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


@transaction.atomic
def _load(archive: ZipFile, then: Apps) -> None:
    for model in tables(then):
        with archive.open(table_name(model)) as table:
            fields = {field.attname: field for field in model._meta.concrete_fields}
            columns = [fields[name] for name in json.loads(table.readline())]
            blank = model()
            rows = (
                like(
                    blank,
                    **{
                        f.attname: f.to_python(v) if isinstance(f, _AS_TEXT) else v
                        for f, v in zip(columns, json.loads(line), strict=True)
                    },
                )
                for line in table
            )
            for some in batched(rows, _ROWS, strict=False):
                insert(some)
    connection.check_constraints()
    with connection.cursor() as cursor:
        for statement in connection.ops.sequence_reset_sql(no_style(), tables(then)):
            cursor.execute(statement)


def _drop_every_table() -> None:
    """Drop the mark last, so that this too can be cut short."""
    cascade = " CASCADE" if connection.vendor == "postgresql" else ""
    with connection.constraint_checks_disabled():
        for table in sorted(connection.introspection.table_names(), key=UNFINISHED.__eq__):
            _execute(f"DROP TABLE IF EXISTS {connection.ops.quote_name(table)}{cascade}")


def _execute(statement: str) -> None:
    with connection.cursor() as cursor:
        cursor.execute(statement)
