"""Find listed words, stems and phrases in a text: as whole words, in any script and disguise."""

import html
import re
from collections import defaultdict
from collections.abc import Iterable

import regex
from ahocorasick_rs import AhoCorasick

from ml.text.disguises import clean

# Scripts without spaces give no sign of where a word ends, so each character counts as one.
UNSPACED = r"[\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}]"
# Markdown and hyphens only part words. Other marks are words of their own: "c++" is not "c".
_TOKEN = regex.compile(
    rf"(?V1)[[\p{{L}}\p{{M}}\p{{N}}]--{UNSPACED}]+|[^\s_*~`|\[\]\p{{Pd}}]",
)
_MARKUP_IN_A_WORD = re.compile(r"(?<=\w)[*~|`]+(?=\w)|\]\([^()\s]{0,2000}\)")
_STRETCHED_WORD = re.compile(r"(?<![^\W\d_])[^\W\d_]{0,30}?([^\W\d_])\1\1[^\W\d_]*")
_REPEAT = re.compile(r"(.)\1+")
STEM = "*"


class Phrases:
    """An entry that ends in * is a stem. One with no word in it matches nothing."""

    def __init__(self, entries: Iterable[str]) -> None:
        by_spelling = defaultdict(list)
        for entry in entries:
            if any(map(str.isalnum, "".join(words := words_of(entry.removesuffix(STEM))))):
                by_spelling[f" {' '.join(words)}{'' if entry.endswith(STEM) else ' '}"].append(
                    entry
                )
        self._entries = list(by_spelling.values())
        self._searcher = AhoCorasick(by_spelling)
        listed = sorted({word for spelling in by_spelling for word in spelling.split()}, key=len)
        self._by_letters = {_squeezed(word): word for word in listed}

    def found_in(self, text: str) -> set[str]:
        """Return the entries that the text holds."""
        if not self._entries:
            return set()
        unmasked = _STRETCHED_WORD.sub(self._unstretched, _MARKUP_IN_A_WORD.sub("", text))
        return {
            entry
            for reading in {text, unmasked}
            for index, _, _ in self._searcher.find_matches_as_indexes(
                f" {' '.join(words_of(reading))} ", overlapping=True
            )
            for entry in self._entries[index]
        }

    def _unstretched(self, found: re.Match[str]) -> str:
        """Read "wooord" as the listed word with those letters. "good" is still not "god"."""
        letters = _squeezed(clean(found[0]))
        return self._by_letters.get(letters, letters)


def words_of(text: str) -> list[str]:
    # Cleaning drops accents, but "año" is no disguise for "ano".
    return _TOKEN.findall(clean(html.unescape(text).casefold().replace("ñ", "ny")))


def _squeezed(word: str) -> str:
    return _REPEAT.sub(r"\1", word)
