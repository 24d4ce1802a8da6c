"""One writer at a time in a community, on either database, with people ahead of bulk work."""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager

from django.conf import settings
from django.db import connection, transaction

from ml.file_lock import file_lock


@contextmanager
def writing(community_id: int, *, bulk: bool = False) -> Iterator[None]:
    """Open a transaction that no other writer in the community overlaps.

    Keep it short: no model and no network call belongs inside.
    """
    with ExitStack() as held:
        if connection.vendor == "sqlite" and not connection.in_atomic_block:
            _wait_for_turn(held, bulk)
        with transaction.atomic():
            if connection.vendor == "postgresql":
                with connection.cursor() as cursor:
                    if bulk:
                        # So that at most one bulk writer is ever ahead of a person.
                        cursor.execute("SELECT pg_advisory_xact_lock(%s)", [-1 - community_id])
                    cursor.execute("SELECT pg_advisory_xact_lock(%s)", [community_id])
            yield


def _wait_for_turn(held: ExitStack, bulk: bool) -> None:
    """Queue for SQLite's write lock. Its own waiters poll, so bulk writes would starve them."""
    if bulk:
        held.enter_context(file_lock(settings.DATA_DIR / "bulk.lock"))
    # Whoever waits holds the turnstile, so the writer that just finished cannot cut in again.
    with file_lock(settings.DATA_DIR / "turnstile.lock"):
        held.enter_context(file_lock(settings.DATA_DIR / "writer.lock"))
