"""Labels, times, counts and chat logs, as they are spelled in people's files."""

import math
import re
import warnings
from collections.abc import Collection
from datetime import UTC, datetime, timedelta
from typing import Any, Literal

from dateutil import parser

from moderation.files.tables import BadFile, Row

DateOrder = Literal["dmy", "mdy"] | None

_LABELS = {
    **dict.fromkeys(("1", "true", "t", "yes", "y", "remove", "removed", "toxic"), True),
    **dict.fromkeys(("0", "false", "f", "no", "n", "keep", "kept", "ok"), False),
}
_UNIX_TIME = re.compile(r"(\d{9,10})(?:\d{3}|\.\d+)?")
_EXCEL_DAY, _EXCEL_START = re.compile(r"[3-6]\d{4}(?:[.,]\d+)?"), datetime(1899, 12, 30)
_THOUSANDS = re.compile(r"(?<=\d)[,.'\s](?=\d{3}(?![\deE]))")
_NEGATIVE = re.compile(r"\((.+)\)|(.+)-|−(.+)")
_NOT_AVAILABLE = ("n/a", "#n/a", "na", "nan", "null", "none", "-")
_YEAR_FIRST = re.compile(r"\d{4}")
_DOTTED = re.compile(r"\d\d?\.\d\d?\.")
# They differ in every part of the date, which shows whether any was filled in.
_FILLERS = (datetime(2000, 1, 1), datetime(2004, 3, 2))


def parse_label(value: object, removed: Collection[str] = ()) -> bool | None:
    """Return True for remove, False for keep, and None for an empty cell.

    If `removed` names the values that mean remove, any other means keep.
    """
    if not (spelling := "" if value is None else _plain(value)):
        return None
    if removed:
        return spelling in map(_plain, removed)
    if spelling not in _LABELS:
        raise ValueError(f"{value!r} is not a label; use 1 or 0, or see --remove-values")
    return _LABELS[spelling]


def parse_time(value: object, order: DateOrder = None) -> datetime:
    text = str(value).strip()
    if unix := _UNIX_TIME.fullmatch(text):
        return datetime.fromtimestamp(int(unix[1]), UTC)
    if _EXCEL_DAY.fullmatch(text):
        return _EXCEL_START + timedelta(seconds=round(86_400 * float(text.replace(",", "."))))
    if _YEAR_FIRST.match(text):
        order = "mdy"
    elif _DOTTED.match(text):
        order = order or "dmy"
    try:
        # It only warns of a time zone that it does not know.
        with warnings.catch_warnings(action="error"):
            readings = [
                {parser.parse(text, default=filler, dayfirst=way == "dmy") for filler in _FILLERS}
                for way in ([order] if order else ["dmy", "mdy"])
            ]
    except OverflowError, ValueError, Warning:
        readings = [set()]
    if len(readings[0]) != 1:
        raise ValueError(f"{text[:40]!r} is not a whole date, such as 2027-01-31 14:00")
    if readings[0] != readings[-1]:
        raise BadFile(f"{text!r} may begin with the day or the month; give --dates dmy or mdy")
    return readings[0].pop()


def parse_count(written: str) -> int | None:
    """Read a whole number, in which a mark before three digits groups thousands."""
    if (text := _THOUSANDS.sub("", written.strip())).lower() in _NOT_AVAILABLE:
        return None
    found = number(_NEGATIVE.sub(r"-\1\2\3", text).replace(",", "."))
    if found is None or not found.is_integer():
        raise ValueError(f"{written[:40]!r} is not a whole number")
    return int(found)


def number(value: Any) -> float | None:
    try:
        return float(value) if math.isfinite(float(value)) else None
    except OverflowError, TypeError, ValueError:
        return None


def as_chat(row: Row) -> Row:
    """Give a chat log's row a thread, which is its match, and an author, which is its slot."""
    if not row.keys() >= {"match", "slot"}:
        return row
    return {"thread": str(row["match"]), "author": f"{row['match']}/{row['slot']}"} | row


def _plain(value: object) -> str:
    text = str(value).strip().lower()
    found = number(text.replace(",", "."))
    return text if found is None else f"{found:g}"
