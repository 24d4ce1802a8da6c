"""Write many rows at once, as bulk_create() does, in a fraction of its time.

bulk_create() compiles each value as if it might be an expression, which costs several times what
the database does. Here a value is plain data, and one that repeats is converted once.
"""

from collections.abc import Iterable, Sequence
from itertools import batched, chain
from operator import attrgetter
from typing import Any

from django.db import DEFAULT_DB_ALIAS, connections, models
from django.db.models.base import ModelState

# Far below either database's limit on the values in a statement.
_ROWS = 1000


def like[Row: models.Model](row: Row, **values: Any) -> Row:
    """Return a new row that differs in these columns, as unpickling would: without `__init__`."""
    new = object.__new__(type(row))
    new.__dict__ = {**row.__dict__, **values, "_state": ModelState()}
    return new


def insert[Row: models.Model](rows: Iterable[Row]) -> list[Row]:
    """Insert rows of one model. Either all have ids, or they get them here."""
    rows = list(rows)
    if rows:
        ids = _execute(rows, f'RETURNING "{rows[0]._meta.pk.column}"')
        for row, id in zip(rows, ids, strict=True):
            row.pk, row._state.adding, row._state.db = id, False, DEFAULT_DB_ALIAS
    return rows


def upsert(rows: Sequence[models.Model], update: Iterable[str]) -> None:
    """Insert rows of one model that have keys. Where a key is taken, only `update` is written."""
    if rows:
        options = rows[0]._meta
        columns = [field.column for field in options.concrete_fields if field.name in update]
        changes = ", ".join(f'"{column}" = excluded."{column}"' for column in columns)
        action = f"UPDATE SET {changes}" if changes else "NOTHING"
        _execute(rows, f'ON CONFLICT ("{options.pk.column}") DO {action}')


def _execute(rows: Sequence[models.Model], end: str) -> list[Any]:
    returned: list[Any] = []
    with connections[DEFAULT_DB_ALIAS].cursor() as cursor:
        for some in batched(rows, _ROWS, strict=False):
            columns = {
                f'"{field.column}"': _converted(field, values, cursor.db)
                for field in rows[0]._meta.concrete_fields
                # A null is the slowest value to pass, and the default.
                if (values := _column(field, some)).count(None) < len(some)
            }
            row = f"({', '.join(['%s'] * len(columns))})"
            cursor.execute(
                f'INSERT INTO "{rows[0]._meta.db_table}" ({", ".join(columns)})'
                f" VALUES {', '.join([row] * len(some))} {end}",
                list(chain.from_iterable(zip(*columns.values(), strict=True))),
            )
            returned += [one for (one,) in cursor.fetchall()] if cursor.description else []
    return returned


def _column(field: models.Field, rows: Sequence[models.Model]) -> list[Any]:
    if field.is_relation:
        # What a row refers to may have got its id since.
        for row in rows:
            other = row._state.fields_cache.get(field.name)
            if other is not None and getattr(row, field.attname) is None:
                if other.pk is None:
                    raise ValueError(f"{field} refers to a row that has not been saved.")
                setattr(row, field.name, other)
    return list(map(attrgetter(field.attname), rows))


def _converted(field: models.Field, values: list[Any], connection: Any) -> Iterable[Any]:
    distinct = dict(zip(map(id, values), values, strict=True))
    converted = {key: field.get_db_prep_save(one, connection) for key, one in distinct.items()}
    return map(converted.get, map(id, values))
