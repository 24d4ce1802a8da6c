"""Lengths of time as a policy spells them: 10m, 2h, 30d."""

import re
from datetime import timedelta
from functools import cache

UNITS = {"m": "minute", "h": "hour", "d": "day"}
PERIOD = re.compile(r"([1-9][0-9]{0,3}) ?([mhd])")


@cache
def length(period: str) -> timedelta:
    return timedelta(**{f"{UNITS[period[-1]]}s": int(period[:-1])})


def in_words(period: str) -> str:
    count = int(period[:-1])
    return f"{count} {UNITS[period[-1]]}{'s' * (count != 1)}"


@cache
def count_and_length(rate: str) -> tuple[int, timedelta]:
    """Read "3 in 30d"."""
    count, period = rate.split(" in ")
    return int(count), length(period)
