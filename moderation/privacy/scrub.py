"""After an erasure, clear the copies that the database keeps beside its live rows."""

from django.db import connection
from django.db.models import F, Q
from django.utils import timezone

from moderation.models import Community
from moderation.record.change import Change
from moderation.record.locks import writing
from moderation.record.wake import wake

_PAGES_AT_ONCE = 200


def ask_for_a_scrub(change: Change) -> None:
    Community.objects.filter(pk=change.community.pk).update(erased_at=change.now)
    wake("moderation.tasks.scrub")


def scrub() -> None:
    began = timezone.now()
    due = Community.objects.filter(
        Q(scrubbed_at=None) | Q(scrubbed_at__lt=F("erased_at")), erased_at__isnull=False
    )
    if due.exists() and (_scrub_sqlite() if connection.vendor == "sqlite" else _scrub_postgresql()):
        due.update(scrubbed_at=began)


def _scrub_sqlite() -> bool:
    """Return whether it is done. Freed pages are zeroed already, by `secure_delete`."""
    # FTS5 keeps deleted words until their segment is merged. A negative count merges all.
    pages = -_PAGES_AT_ONCE
    with connection.cursor() as cursor:
        while True:
            with writing(0, bulk=True):
                before = connection.connection.total_changes
                cursor.execute(
                    "INSERT INTO moderation_search (moderation_search, rank) VALUES ('merge', %s)",
                    [pages],
                )
                if connection.connection.total_changes - before < 2:
                    break
            pages = _PAGES_AT_ONCE
        # It holds up writers while it waits for readers, so it gives up soon and tries again later.
        (patience,) = cursor.execute("PRAGMA busy_timeout").fetchone()
        cursor.execute("PRAGMA busy_timeout = 500")
        try:
            is_busy, *_ = cursor.execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchone()
        finally:
            cursor.execute(f"PRAGMA busy_timeout = {patience}")
    return not is_busy


def _scrub_postgresql() -> bool:
    """Drops dead rows and index entries, and the samples of text in the planner's statistics."""
    with connection.cursor() as cursor:
        for table in connection.introspection.table_names(cursor):
            cursor.execute(f"VACUUM (ANALYZE, INDEX_CLEANUP ON) {connection.ops.quote_name(table)}")
    return True
