"""The full-text index: an FTS5 table on SQLite, and a tsvector column on PostgreSQL."""

from collections.abc import Iterable
from typing import Any

from django.db import connection, models

from moderation.models.comment import Comment

_WRITE = {
    "sqlite": "INSERT OR REPLACE INTO moderation_search (rowid, words) VALUES {}",
    "postgresql": (
        "INSERT INTO moderation_search SELECT id, to_tsvector('simple', text)"
        " FROM (VALUES {}) AS new (id, text)"
        " ON CONFLICT (rowid) DO UPDATE SET words = excluded.words"
    ),
}


class SearchEntry(models.Model):
    """A comment's current text. A migration makes the table, in each database's own way."""

    comment = models.OneToOneField(
        Comment, models.DO_NOTHING, primary_key=True, db_column="rowid", related_name="search"
    )
    words = models.TextField()

    class Meta:
        managed = False
        db_table = "moderation_search"

    @staticmethod
    def index(comments: Iterable[Comment]) -> None:
        rows = [(c.pk, tagged(c.community_id, c.revision.text)) for c in comments]
        if rows:
            statement = _WRITE[connection.vendor].format(", ".join(["(%s, %s)"] * len(rows)))
            with connection.cursor() as cursor:
                cursor.execute(statement, [value for row in rows for value in row])


def tagged(community_id: int, text: str) -> str:
    """With the community as a word, a search never walks through other communities' matches."""
    return f"community{community_id} {text}"


@SearchEntry.words.field.register_lookup
class HasAll(models.Lookup):
    """Matches entries that hold every word of a plain query. No character is an operator."""

    lookup_name = "has_all"

    def as_sqlite(self, compiler: Any, connection: Any) -> tuple[str, Any]:
        column, _ = self.process_lhs(compiler, connection)
        terms = (term.replace('"', '""') for term in self.rhs.split())
        return f"{column} MATCH %s", [" ".join(f'"{term}"' for term in terms)]

    def as_postgresql(self, compiler: Any, connection: Any) -> tuple[str, Any]:
        column, _ = self.process_lhs(compiler, connection)
        return f"{column} @@ plainto_tsquery('simple', %s)", [self.rhs]
