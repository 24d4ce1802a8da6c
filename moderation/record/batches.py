"""Read many rows in little memory, with no cursor that a connection pooler would lose."""

from collections.abc import Iterator
from typing import Any

from django.db.models import QuerySet

_ROWS = 2000


def in_batches(rows: QuerySet, *fields: str) -> Iterator[list[tuple[Any, ...]]]:
    """Yield the fields' values, in the order of the primary key."""
    values = rows.order_by("pk").values_list(*fields, "pk")
    batch = list(values[:_ROWS])
    while batch:
        yield [row[:-1] for row in batch]
        batch = list(values.filter(pk__gt=batch[-1][-1])[:_ROWS]) if len(batch) == _ROWS else []
