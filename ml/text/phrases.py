"""Find listed words and phrases in a text, as whole words in any script."""

import unicodedata
from collections.abc import Iterable

import regex

from ml.text.disguises import clean

# Scripts without spaces give no sign of where a word ends.
UNSPACED = r"[\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}]"
_EDGE = rf"(?:(?<!\w)|(?!\w)|(?<={UNSPACED})|(?={UNSPACED}))"
# Cleaning drops accents, but "año" is not a disguise for "ano".
_ACCENTED_WORD = regex.compile(r"(?<!\w)\w*?[\u00c0-\u024f\u1e00-\u1eff]\w*")


class Phrases:
    def __init__(self, phrases: Iterable[str]) -> None:
        spellings = (r"\s+".join(map(regex.escape, _folded(p).split())) for p in phrases)
        self._pattern = regex.compile(f"{_EDGE}(?:{'|'.join(spellings) or '(?!)'}){_EDGE}")

    def found_in(self, text: str) -> bool:
        folded = _folded(text)
        return bool(
            self._pattern.search(folded)
            or self._pattern.search(clean(_ACCENTED_WORD.sub("…", folded)))
        )


def _folded(text: str) -> str:
    return unicodedata.normalize("NFKC", text).casefold()
