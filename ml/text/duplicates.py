"""Find near-duplicate texts, and say how two of them differ."""

import re
from collections import Counter
from dataclasses import dataclass

import regex

from ml.text.disguises import clean

Words = tuple[str, ...]

_LINK = re.compile(r"https?://([^\s/?#]+)\S*")
_NUMBER = re.compile(r"(?<![^\W\d])\d+(?![^\W\d])")
# Scripts without spaces are compared character by character.
_WORD = regex.compile(r"[\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}]|\w+(?:['.]\w+)*")
_NEGATION = re.compile(
    r"no|not|never|none|nobody|nothing|neither|nor|without|cannot|\w+n't"
    r"|(?:ai|are|ca|could|did|do|does|has|have|is|should|was|were|wo|would)nt"
)
_MIN_WORDS = 3
_MIN_JACCARD = 0.7
_SMALL_CHANGE = 3


@dataclass(frozen=True)
class Difference:
    added: Words
    dropped: Words
    reordered: bool

    @property
    def may_change_meaning(self) -> bool:
        return (
            self.reordered
            or max(len(self.added), len(self.dropped)) > _SMALL_CHANGE
            or any(map(_NEGATION.fullmatch, self.added + self.dropped))
        )


def wording(text: str) -> Words:
    """Return the words, less what spam varies for free: case, marks, numbers and links' paths."""
    return tuple(_WORD.findall(clean(_NUMBER.sub("0", _LINK.sub(r"\1", text)))))


def fingerprints(words: Words) -> list[str]:
    """Return keys such that a changed word leaves at least one of them as it was."""
    if len(words) < _MIN_WORDS:
        return []
    edge = min(4, len(words) // 2)
    longest = sorted(set(words), key=lambda word: (-len(word), word))[:3]
    return [" ".join(key) for key in (("<", *words[:edge]), (">", *words[-edge:]), longest)]


def alike(first: Words, second: Words) -> bool:
    """Say whether two texts are near-duplicates, by the Jaccard similarity of their words."""
    return len({*first} & {*second}) >= _MIN_JACCARD * len({*first, *second})


def difference(shown: Words, other: Words) -> Difference:
    before, after = Counter(shown), Counter(other)
    shared = [[w for w in words if before[w] == after[w]] for words in (shown, other)]
    return Difference(
        added=tuple((after - before).elements()),
        dropped=tuple((before - after).elements()),
        reordered=shared[0] != shared[1],
    )
