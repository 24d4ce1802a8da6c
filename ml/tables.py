"""Read rows from CSV, TSV or JSON Lines, gzipped or not."""

import csv
import gzip
import json
import zlib
from collections.abc import Callable, Iterator
from itertools import chain
from pathlib import Path
from typing import Any

Row = dict[str, Any]
OnBadRow = Callable[[int, str], None]

_JSON_SUFFIXES = {".jsonl", ".ndjson", ".json"}
_LABELS = {
    **dict.fromkeys(("1", "1.0", "true", "yes", "remove", "removed", "toxic"), True),
    **dict.fromkeys(("0", "0.0", "false", "no", "keep", "kept", "ok"), False),
}

# The default is below our own limit on a text, and its error would name no column.
csv.field_size_limit(2**24)


class BadFile(ValueError):
    """The file cannot be read as it stands. The message says where and why."""


def refuse(line: int, problem: str) -> None:
    raise BadFile(f"line {line}: {problem}")


def read_rows(path: Path, on_bad_row: OnBadRow = refuse) -> Iterator[tuple[int, Row]]:
    """Yield each row with the line on which it starts. Column names are in lower case."""
    opener = gzip.open if path.suffix.lower() == ".gz" else open
    parse = _json_rows if _JSON_SUFFIXES & {s.lower() for s in path.suffixes} else _csv_rows
    try:
        with opener(path, "rt", encoding="utf-8-sig", newline="") as file:
            yield from parse(file, on_bad_row)
    except UnicodeDecodeError:
        raise BadFile("the file is not UTF-8 text; save it as UTF-8 (Excel: CSV UTF-8)") from None
    except (OSError, EOFError, zlib.error) as error:
        raise BadFile(getattr(error, "strerror", None) or str(error)) from None


def parse_label(value: object) -> bool | None:
    """Return True for remove, False for keep, and None for an empty cell."""
    spelling = "" if value is None else str(value).strip().lower()
    if spelling and spelling not in _LABELS:
        raise ValueError(f"{value!r} is not a label; use 1 or 0, or remove or keep")
    return _LABELS.get(spelling)


def _csv_rows(lines: Iterator[str], on_bad_row: OnBadRow) -> Iterator[tuple[int, Row]]:
    header = next(lines, "")
    separator = max(",\t;", key=header.count)
    reader = csv.reader(chain([header], lines), delimiter=separator, strict=True)
    line = 1
    try:
        columns = [name.strip().lower() for name in next(reader, [])]
        if twice := [name for name in columns if name and columns.count(name) > 1]:
            raise BadFile(f"line 1: the column {twice[0]!r} is there twice")
        line = reader.line_num + 1
        for cells in reader:
            if any(cells) and len(cells) == len(columns):
                yield line, dict(zip(columns, cells, strict=True))
            elif any(cells):
                on_bad_row(line, f"{len(cells)} cells under {len(columns)} columns")
            line = reader.line_num + 1
    except csv.Error as error:
        raise BadFile(f"line {line}: {error}; check the quotes") from None


def _json_rows(lines: Iterator[str], on_bad_row: OnBadRow) -> Iterator[tuple[int, Row]]:
    for line, text in enumerate(lines, 1):
        if not text.strip():
            continue
        try:
            row = json.loads(text)
        except (ValueError, RecursionError):
            row = None
        if isinstance(row, dict):
            yield line, {name.lower(): value for name, value in row.items()}
        else:
            on_bad_row(line, "not a JSON object; each line must hold one")
