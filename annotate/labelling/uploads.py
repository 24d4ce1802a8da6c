"""Read an uploaded file as a table, and make comments of the columns that an admin picked."""

import hashlib
import secrets
import tempfile
from collections import Counter
from dataclasses import dataclass, replace
from itertools import islice
from pathlib import Path

from django.core.files.uploadedfile import UploadedFile

from annotate.models.labelling import MOST_ITEMS
from moderation.files.cells import number
from moderation.files.tables import BadFile, Row, read_rows
from moderation.intake.incoming import Incoming
from moderation.models.comment import TEXT_LENGTH
from moderation.record.text import storable

MEGABYTES = 20
_LONGEST_NAME = 40
_LONGEST_ID = 400
_PREVIEW = 3
_TEXT_NAMES = ("body", "comment", "comment_text", "content", "message", "tweet", "utterance")


@dataclass(frozen=True)
class Table:
    # Each with the line that it starts on.
    rows: list[tuple[int, Row]]
    has_header: bool

    @property
    def columns(self) -> list[str]:
        return list(dict.fromkeys(name for _, row in self.rows for name in row))

    @property
    def preview(self) -> list[list[str]]:
        return [[_cell(row, name) for name in self.columns] for _, row in self.rows[:_PREVIEW]]

    @property
    def likely_text(self) -> str:
        """The column with a usual name for a text, or else the one that holds the most."""
        return max(
            self.columns,
            key=lambda name: (
                name == "text",
                name in _TEXT_NAMES,
                sum(len(_cell(row, name)) for _, row in self.rows),
            ),
        )

    def comments(self, text_column: str, id_column: str | None) -> list[Incoming]:
        """Make a comment of each row that has a text. Without an id column, rows are numbered."""
        made, repeats = [], Counter[str]()
        for position, (line, row) in enumerate(self.rows, 1):
            text = _cell(row, text_column)
            own_id = (id_column is not None and _cell(row, id_column)) or str(position)
            if len(text) > TEXT_LENGTH or len(own_id) > _LONGEST_ID:
                limits = f"a text may have {TEXT_LENGTH:,} characters, and an id {_LONGEST_ID}"
                raise BadFile(f"line {line}: {limits}")
            # By its content, so that it never meets another comment, and a repeat adds nothing.
            digest = hashlib.sha256(f"{own_id} {text}".encode()).hexdigest()[:20]
            repeats[digest] += 1
            # No author of this community, but an erasure must still find what they wrote.
            metadata = (
                {"author": author} if (author := _cell(row, "author")[:_LONGEST_ID]) else None
            )
            if text.strip():
                id = f"upload/{digest}-{repeats[digest]}/{own_id}"
                made.append(Incoming(id, text, metadata=metadata))
        return made


def under_a_new_id(row: Incoming) -> Incoming:
    return replace(row, id=f"upload/{secrets.token_hex(10)}-{row.id.partition('-')[2]}")


def read_upload(upload: UploadedFile, has_header: bool | None) -> Table:
    """Raise BadFile if it cannot be read. With None, tell from its first row if it has a header."""
    if (upload.size or 0) > MEGABYTES * 2**20:
        raise BadFile(f"the file is over {MEGABYTES} MB")
    with tempfile.NamedTemporaryFile(suffix="".join(Path(upload.name or "").suffixes[-2:])) as file:
        file.writelines(upload.chunks())
        file.flush()

        def read(columns: list[str]) -> list[tuple[int, Row]]:
            rows = read_rows(Path(file.name), columns=columns, megabytes=5 * MEGABYTES)
            return list(islice(rows, MOST_ITEMS + 1))

        rows = read([])
        names = list(rows[0][1]) if rows else []
        if has_header is None:
            has_header = all(len(name) <= _LONGEST_NAME and number(name) is None for name in names)
        if not has_header:
            rows = read([f"column_{place}" for place in range(1, len(names) + 1)])
    if len(rows) > MOST_ITEMS or not any(row for _, row in rows):
        raise BadFile(f"it must have from 1 to {MOST_ITEMS:,} rows")
    return Table(rows, has_header)


def _cell(row: Row, column: str) -> str:
    return "" if row.get(column) is None else storable(str(row[column]))
