"""The full-text index: an FTS5 table on SQLite, and a tsvector column on PostgreSQL."""

import re
from collections.abc import Iterable, Mapping
from typing import Any

import regex
from django.db import connection, models

from ml.text.phrases import UNSPACED
from ml.text.unicode import normalised
from moderation.models.comment import Comment

_WORD = regex.compile(rf"{UNSPACED}|[\p{{L}}\p{{M}}\p{{N}}]+")
_ASCII_WORD = re.compile("[a-z0-9]+")
# PostgreSQL refuses an entry of over 1 MB.
_MOST_CHARACTERS = 120_000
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
    def index(comments: Iterable[Comment], ready: Mapping[str, str] | None = None) -> None:
        """`ready` has what `searchable` gave for some texts, before the lock was taken."""
        texts = ((one.pk, one.community_id, one.revision.text) for one in comments)
        rows = [(id, (ready or {}).get(text) or searchable(own, text)) for id, own, text in texts]
        if rows:
            statement = _WRITE[connection.vendor].format(", ".join(["(%s, %s)"] * len(rows)))
            with connection.cursor() as cursor:
                cursor.execute(statement, [value for row in rows for value in row])


def searchable(community_id: int, text: str) -> str:
    """Return a comment's or a query's words, split here so that both databases find the same."""
    text = normalised(text).casefold()
    words = dict.fromkeys((_ASCII_WORD if text.isascii() else _WORD).findall(text))
    # With the community as a word, a search never walks through other communities' matches.
    return " ".join([f"zz{community_id}zz", *words])[:_MOST_CHARACTERS] if words else ""


@SearchEntry.words.field.register_lookup
class HasAll(models.Lookup):
    """Matches entries that hold every word that `searchable` gave."""

    lookup_name = "has_all"

    def as_sqlite(self, compiler: Any, connection: Any) -> tuple[str, Any]:
        column, _ = self.process_lhs(compiler, connection)
        return f"{column} MATCH %s", [" ".join(f'"{word}"' for word in self.rhs.split(" "))]

    def as_postgresql(self, compiler: Any, connection: Any) -> tuple[str, Any]:
        column, _ = self.process_lhs(compiler, connection)
        return f"{column} @@ plainto_tsquery('simple', %s)", [self.rhs]
