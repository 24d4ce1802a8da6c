"""Undo the spellings that people use to slip past a filter."""

import re
from collections.abc import Iterator
from functools import cache

import emoji
import regex
from anyascii import anyascii

from ml.scores import Span
from ml.text.unicode import normalised
from ml.text.words import cached_if_short

# Three or more single characters with the same separator between them: "i d i o t", "i.d.i.o.t".
_ALONE = r"(?![^\W_]|['’])"
_SPACED = (
    rf"(?<![\w'’])[\p{{L}}\d$@](?P<gap>[ .\-_*])[\p{{L}}\d$@](?:(?P=gap)[\p{{L}}\d$@]{_ALONE})+"
)
_SPACED_LETTERS = regex.compile(_SPACED)
# Many times faster, and matches wherever that does.
_MAY_BE_SPACED = re.compile(rf"[ .\-_*][^ ][ .\-_*][^ ]{_ALONE}")
_WORD = regex.compile(rf"{_SPACED}|\S+")
_INVISIBLE = regex.compile(r"[\p{Default_Ignorable_Code_Point}\p{Cf}\p{Cs}\ufffd]|[^\P{Cc}\s]")
_LETTERS = regex.compile(r"[\p{L}\p{M}]+")
_LATIN = regex.compile(r"\p{Latin}")
_NOT_LATIN = regex.compile(r"[^\P{L}\p{Latin}]")
_MARKS_ON_LATIN = regex.compile(r"(?<=[\x00-\x7f])\p{M}+")
_ENCLOSED_LETTER = regex.compile(r"[\U0001f150-\U0001f169\U0001f170-\U0001f189]")
# Two regional indicators side by side are a flag. One, or more than two, are letters.
_REGIONAL_LETTERS = regex.compile(r"\p{RI}{3,}|(?<!\p{RI})\p{RI}(?!\p{RI})")
_FROM_REGIONAL = {0x1F1E6 + place: ord("a") + place for place in range(26)}
_EMOJI = regex.compile(r"[\p{Extended_Pictographic}\p{Emoji_Modifier}\p{RI}]+")
_MANY_EMOJI = 200
_STRETCHED = regex.compile(r"(\D)\1{2,}")
_LINK = regex.compile(r"https?://")
_LEET_RUN = regex.compile(r"[a-z\d$](?:[a-z\d$@]|!(?=[a-z]))*")
_QUANTITY = regex.compile(r"\$?\d+(?:st|nd|rd|th|[ap]m|[kmgt]b|min|ms|hp|v\d+|x\d+|[a-z])?")
_LEET = str.maketrans("013457$@!", "oieastsai")


def clean(text: str) -> str:
    """Return the text in lower case and plain spelling, with emoji as their names."""
    if not (text.isascii() and text.isprintable()):
        text = _INVISIBLE.sub("", text)
        text = _REGIONAL_LETTERS.sub(lambda run: run[0].translate(_FROM_REGIONAL), text)
        if len(text) > _MANY_EMOJI:
            text = _without_repeated_emoji(text)
    if _MAY_BE_SPACED.search(text):
        text = _SPACED_LETTERS.sub(_join_letters, text)
    lines = (" ".join(map(_plain, line.split())) for line in text.splitlines())
    return "\n".join(filter(None, lines))


def words(text: str) -> Iterator[tuple[Span, str]]:
    """Yield each word's place in the original text, and its plain spelling."""
    for match in _WORD.finditer(text):
        yield match.span(), clean(match[0])


def _without_repeated_emoji(text: str) -> str:
    """Of very many emoji keep the first of each, as a name is twenty times as long."""
    if sum(map(len, _EMOJI.findall(text))) <= _MANY_EMOJI:
        return text
    seen: set[str] = set()

    def new_ones(run: regex.Match[str]) -> str:
        new = [sign for sign in dict.fromkeys(run[0]) if sign not in seen]
        seen.update(new)
        return " ".join(["", *new, ""]) if new else ""

    return _EMOJI.sub(new_ones, text)


def _join_letters(match: regex.Match[str]) -> str:
    joined = match[0].replace(match["gap"], "")
    return joined if any(map(str.isalpha, joined)) else match[0]


@cached_if_short
def _plain(word: str) -> str:
    if not word.isascii():
        word = _ENCLOSED_LETTER.sub(lambda match: anyascii(match[0]).strip("()[]"), word)
        word = _LETTERS.sub(_unmask_letters, normalised(word))
        word = emoji.replace_emoji(_MARKS_ON_LATIN.sub("", word), _name_emoji)
        word = " ".join(word.replace("’", "'").split())
    word = word.lower()
    if not _LINK.match(word):
        word = _LEET_RUN.sub(_unmask_digits, word)
    return _STRETCHED.sub(r"\1\1", word)


def _name_emoji(_: str, data: dict[str, str]) -> str:
    return f" {data['en'].strip(':').replace('_', ' ')} "


def _unmask_letters(match: regex.Match[str]) -> str:
    """Spell a word in ASCII if it has a Latin letter. Russian and Greek words have none."""
    word = match[0]
    if word.isascii() or not _LATIN.search(word):
        return word
    return anyascii(_NOT_LATIN.sub(lambda letter: _look_alike(letter[0]), word))


@cache
def _look_alike(letter: str) -> str:
    # The table is large, and most processes never need it.
    from confusable_homoglyphs.confusables import confusables_data

    for form in (letter.lower(), letter.upper()):
        for twin in confusables_data.get(form, ()):
            if len(twin["c"]) == 1 and twin["c"].isascii() and twin["c"].isalpha():
                return str(twin["c"])
    return letter


def _unmask_digits(match: regex.Match[str]) -> str:
    """Read "1d10t" as "idiot", and leave "1st", "10k" and "2026" alone."""
    run = match[0]
    if run.isalpha() or _QUANTITY.fullmatch(run) or not any(map(str.isalpha, run)):
        return run
    plain = run.replace("11", "ll").translate(_LEET)
    return plain if plain.isalpha() else run
