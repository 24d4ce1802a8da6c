"""Detect a text's language."""

import pycld2
import regex

from ml.text.disguises import clean

# Links, handles and tags are in no language, and CLD2 refuses control characters.
_NOT_PROSE = regex.compile(r"https?://\S+|[@#]\w+|[^\p{L}\p{M}'’]+")
_LATIN = regex.compile(r"\p{Latin}")
_MIXED_SCRIPTS = regex.compile(r"\p{Latin}[\p{Cyrillic}\p{Greek}]")
# Below this many characters a guess from Latin letters is often wrong.
ENOUGH_TO_GUESS = 40
_UNKNOWN = ("un", "xx", "zzb", "zze", "zzh", "zzp")
# CLD2's own codes, where they are not ISO 639's. What it takes for Scots is English slang.
_CODES = {"iw": "he", "jw": "jv", "sco": "en"}
_NAMES = {code: name.replace("_", " ").title() for name, code in pycld2.LANGUAGES}
_NAMES |= {"he": "Hebrew", "jv": "Javanese"}
LANGUAGES: set[str] = _NAMES.keys() - _CODES.keys()


def detect(text: str) -> str | None:
    """Return an ISO 639 code, or None if the text does not say enough to tell."""
    # Cleaning drops the accents that tell languages apart, so it is kept for disguises.
    prose = _NOT_PROSE.sub(" ", clean(text) if _MIXED_SCRIPTS.search(text) else text)
    guess = len(prose) >= ENOUGH_TO_GUESS or not _LATIN.search(prose)
    reliable, _, found = pycld2.detect(prose, isPlainText=True, bestEffort=guess)
    code: str = found[0][1].partition("-")[0]
    return _CODES.get(code, code) if reliable and code not in _UNKNOWN else None


def language_name(code: str) -> str:
    return str(_NAMES.get(code, code))
