"""Tell SQLite's query planner about a long queue, as autovacuum does on PostgreSQL."""

from django.db import connection

from moderation.models import Case
from moderation.record.locks import writing

# Statistics of a small table would mislead the planner once it had grown.
_MANY = 5000


def update_statistics() -> None:
    """Without them it cannot tell the index of a few urgent cases from that of all."""
    if connection.vendor == "sqlite" and Case.objects.all()[_MANY:].exists():
        with writing(0, bulk=True), connection.cursor() as cursor:
            cursor.execute("PRAGMA analysis_limit=2000")
            cursor.execute(f"ANALYZE {Case._meta.db_table}")
