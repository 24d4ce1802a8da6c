"""Read rows from CSV, TSV, Excel or JSON Lines, as people and programs really save them."""

import csv
import gzip
import io
import json
import re
import zipfile
import zlib
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from datetime import date
from itertools import chain, islice, pairwise
from pathlib import Path
from typing import Any

import webencodings

Row = dict[str, Any]
OnBadRow = Callable[[int, str], None]
# Each record's first line, and its cells.
Records = Iterator[tuple[int, list[str]]]

MOST_MEGABYTES = 500
_JSON_SUFFIXES = {".jsonl", ".ndjson", ".json"}
_SEPARATORS = ",\t;|"
# How far down a header is looked for, below titles and notes.
_TITLE_LINES = 20
_EXCEL_ROWS = 2**20
# Excel keeps 15 digits of a number.
_ROUNDED_FROM = 1e15
_QUOTED = re.compile(r'"((?:[^"]|"")*+)"')
_LINE = re.compile(r"[^\r\n]*(?:\r\n?|\n)|[^\r\n]+")

# The default is below our own limit on a text, and its error would name no column.
csv.field_size_limit(2**24)


class BadFile(ValueError):
    """The file cannot be read as it stands. The message says where and why."""


def refuse(line: int, problem: str) -> None:
    raise BadFile(f"line {line}: {problem}")


def column_name(written: str) -> str:
    """Make "Created At" and "createdAt" both "created_at"."""
    return re.sub(r"[\s_-]+|(?<=[a-z])(?=[A-Z][a-z]|I[Dd]$)", "_", written.strip()).lower()


def read_rows(
    path: Path,
    on_bad_row: OnBadRow = refuse,
    *,
    key_column: str = "text",
    columns: Sequence[str] = (),
    megabytes: int = MOST_MEGABYTES,
    encoding: str = "utf-8",
) -> Iterator[tuple[int, Row]]:
    """Yield each row with the line on which it starts.

    The header is the first line that names `key_column`. `columns` is for a file that has none.
    """
    suffixes = {suffix.lower() for suffix in path.suffixes}
    with _as_bad_file():
        if ".xlsx" in suffixes:
            records = _sheet(_content(path, megabytes), megabytes, key_column)
        else:
            text = read_text(path, megabytes, encoding)
            if suffixes & _JSON_SUFFIXES:
                yield from _json_rows(text, on_bad_row)
                return
            records = _records(text, *_separator(text, key_column, len(columns)))
        yield from _under_the_header(records, key_column, columns, on_bad_row)


def read_text(path: Path, megabytes: int, encoding: str = "utf-8") -> str:
    """Decode the file as its byte-order mark says, or else in this encoding."""
    with _as_bad_file():
        content = _content(path, megabytes)
    try:
        text: str = webencodings.decode(content, encoding, errors="strict")[0]
    except UnicodeDecodeError as error:
        line = error.object.count(b"\n", 0, error.start) + 1
        raise BadFile(
            f"line {line}: this is not {error.encoding}. Mend that line, or save the file as "
            "“CSV UTF-8”. A command also takes --encoding, such as --encoding windows-1252"
        ) from None
    except LookupError:
        raise BadFile(f"there is no encoding called {encoding!r}") from None
    if "\0\n\0" in text[:10_000]:
        raise BadFile("this looks like UTF-16 with no byte-order mark; save it as “CSV UTF-8”")
    return text


@contextmanager
def _as_bad_file() -> Iterator[None]:
    try:
        yield
    except (EOFError, OSError, zipfile.BadZipFile, zlib.error) as error:
        raise BadFile(getattr(error, "strerror", None) or str(error)) from None


def _content(path: Path, megabytes: int) -> bytes:
    with (gzip.open if path.suffix.lower() == ".gz" else open)(path, "rb") as file:
        parts = list(islice(iter(lambda: file.read(2**20), b""), megabytes + 1))
    _check_size(sum(map(len, parts)), megabytes)
    return b"".join(parts)


def _check_size(size: int, megabytes: int) -> None:
    if size > megabytes * 2**20:
        raise BadFile(f"the file holds over {megabytes} MB; split it")


def _sheet(content: bytes, megabytes: int, key_column: str) -> Records:
    """Read the first sheet that has the key column, or else the first that has anything."""
    _check_size(
        sum(one.file_size for one in zipfile.ZipFile(io.BytesIO(content)).filelist), megabytes
    )
    # It is slow to import, and few files need it.
    from openpyxl import load_workbook

    def fit(sheet: Any) -> tuple[bool, bool]:
        top = [cell for _, cells in islice(_rows(sheet), _TITLE_LINES) for cell in cells]
        return key_column in map(column_name, top), any(top)

    try:
        sheets = load_workbook(io.BytesIO(content), read_only=True, data_only=True).worksheets
        yield from _rows(max(sheets, key=fit))
    except BadFile:
        raise
    except IndexError, KeyError, SyntaxError, TypeError, ValueError:
        raise BadFile("the file is not an Excel workbook that can be read") from None


def _rows(sheet: Any) -> Records:
    # Or one stray cell in a far corner would make every row that wide.
    sheet.reset_dimensions()
    width = 0
    for line, row in enumerate(sheet.iter_rows(values_only=True), 1):
        if line > _EXCEL_ROWS:
            raise BadFile(f"a row's number is past Excel's last, {_EXCEL_ROWS:,}")
        if row:
            width = max(width, len(row))
            yield line, [*map(_cell, row), *[""] * (width - len(row))]


def _cell(value: object) -> str:
    if value is None:
        return ""
    if isinstance(value, float) and value.is_integer():
        return str(int(value)) if abs(value) < _ROUNDED_FROM else f"{value:.14E}"
    return value.isoformat() if isinstance(value, date) else str(value)


def _lines(text: str) -> Iterator[str]:
    return (line[0] for line in _LINE.finditer(text))


def _separator(text: str, key_column: str, width: int) -> tuple[str, bool]:
    """Return the one that gives the header, or that many columns; and if a space follows it."""
    lines = list(islice(_lines(text), _TITLE_LINES))
    for line in lines:
        for separator in _SEPARATORS:
            cells = next(csv.reader([line], delimiter=separator), [])
            if len(cells) == width if width else key_column in map(column_name, cells):
                return separator, not width and all(cell[:1] == " " for cell in cells[1:] or [""])
    return max(_SEPARATORS, key="".join(lines[:1]).count), False


def _records(text: str, separator: str, spaced: bool) -> Records:
    if separator == "\t" and _is_plain_tsv(text):
        rows = (line.rstrip("\r\n").split("\t") for line in _lines(text))
        return enumerate(([_unquoted(cell) for cell in cells] for cells in rows), 1)
    return _quoted_records(text, separator, spaced)


def _is_plain_tsv(text: str) -> bool:
    """Whether a quote is only a character, as reading it as more breaks or joins whole rows."""
    try:
        records = list(_quoted_records(text, "\t", spaced=False))
    except BadFile:
        return True
    tabs = [line.count("\t") for line in _lines(text)]
    usual = max((len(cells) - 1 for _, cells in records[:_TITLE_LINES]), default=0)
    starts = [*(line - 1 for line, _ in records), len(tabs)]
    return usual > 0 and any(
        end - start > 1 and tabs[start] == tabs[end - 1] == usual for start, end in pairwise(starts)
    )


def _unquoted(cell: str) -> str:
    return whole[1].replace('""', '"') if (whole := _QUOTED.fullmatch(cell)) else cell


def _quoted_records(text: str, separator: str, spaced: bool) -> Records:
    reader = csv.reader(_lines(text), delimiter=separator, skipinitialspace=spaced, strict=True)
    line = 1
    try:
        for cells in reader:
            yield line, cells
            line = reader.line_num + 1
    except csv.Error as error:
        raise BadFile(f"line {line}: {error}; check the quotes") from None


def _under_the_header(
    records: Records, key_column: str, given: Sequence[str], on_bad_row: OnBadRow
) -> Iterator[tuple[int, Row]]:
    records = (record for record in records if "".join(record[1]).strip())
    line, header = 0, list(given)
    if not given and (top := list(islice(records, _TITLE_LINES))):
        place = next((i for i, (_, c) in enumerate(top) if key_column in map(column_name, c)), 0)
        (line, header), records = top[place], chain(top[place + 1 :], records)
    columns = list(map(column_name, header))
    if twice := [name for name in columns if name and columns.count(name) > 1]:
        raise BadFile(f"line {line}: the column {twice[0]!r} is there twice")
    for line, cells in records:
        if len(cells) < len(columns) or any(cells[len(columns) :]):
            on_bad_row(line, f"{len(cells)} cells under {len(columns)} columns")
        # Files that were joined repeat their header.
        elif cells != header or len(header) == 1:
            yield line, dict(zip(columns, cells, strict=False))


def _json_rows(text: str, on_bad_row: OnBadRow) -> Iterator[tuple[int, Row]]:
    """Read one object a line, or one list of objects, whose places then stand for lines."""
    whole = _json(text) if re.match(r"\s*\[", text) else None
    lines = ((n, _json(line)) for n, line in enumerate(_lines(text), 1) if line.strip())
    for line, row in enumerate(whole, 1) if isinstance(whole, list) else lines:
        if isinstance(row, dict):
            yield line, {column_name(name): value for name, value in row.items()}
        else:
            on_bad_row(line, "not a JSON object; each line must hold one")


def _json(text: str) -> Any:
    try:
        return json.loads(text)
    except ValueError, RecursionError:
        return None
