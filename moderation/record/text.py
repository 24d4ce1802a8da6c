"""Make users' text fit for databases and spreadsheets."""

import hashlib
import re

_UNSTORABLE = re.compile("[\0\ud800-\udfff]")
_FORMULA = re.compile(r"(?!-\d+\Z)\s*[=+\-@]")


def storable(text: str) -> str:
    """Replace NUL and halves of surrogate pairs, which a database would refuse."""
    return _UNSTORABLE.sub("\ufffd", text)


def for_spreadsheet(text: str) -> str:
    """Put a quote before whatever a spreadsheet would run as a formula."""
    # The csv module does not quote a lone carriage return, which would start a new row.
    text = storable(text).replace("\r", "\n")
    return f"'{text}" if _FORMULA.match(text) else text


def text_key(community_id: int, text: str) -> int:
    """Return a hash to look the text up by, which differs from one community to another."""
    salted = f"{community_id} {text}".encode()
    return int.from_bytes(hashlib.blake2b(salted, digest_size=8).digest(), signed=True)
