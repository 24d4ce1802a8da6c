"""Spell links, mentions, addresses and numbers so that the models read them as what they are."""

import re
from functools import cache, lru_cache
from urllib.parse import unquote

import phonenumbers
from linkify_it import LinkifyIt
from linkify_it.tlds import TLDS

# The libraries are slow, so they see only what these find.
_DOT_IN_A_WORD = re.compile(r"\.[^\W\d]{2}|://")
_MANY_DIGITS = re.compile(r"[+(\d][\d ().\-]{7,20}\d")
_LONGEST_LINK = 2000
_LINK_PARTS = re.compile(r"(?:\w+:)?(?://)?(?:www\.)?([^/?#]*)(.*)", re.DOTALL | re.IGNORECASE)
_WORD = re.compile(r"[^\W_]+")
# Ids and hashes: long, and with digits among the letters.
_CODE = re.compile(r"\d+|(?=\D*\d\D*\d\D*\d).{8,}")
_REGIONS = ("US", "GB")
# Calling a whole server is not talking to someone.
_MENTION = re.compile(r"(?<![\w@])<?@(?!everyone\b|here\b)(\w+)>?[:,]?")


def spell_out(text: str) -> str:
    """Rewrite a link as http://HOST and its path's words, and name each address and number."""
    if _DOT_IN_A_WORD.search(text):
        text = " ".join(
            _link(part) if _DOT_IN_A_WORD.search(part) else part for part in text.split(" ")
        )
    if "@" in text:
        text = _MENTION.sub(_name, text)
    return _MANY_DIGITS.sub(lambda digits: _phone_number(digits[0]), text)


def _name(mention: re.Match[str]) -> str:
    """Keep a name of words, in which abuse could hide. One with digits reads like spam."""
    return "" if any(map(str.isdigit, mention[1])) else mention[1]


@lru_cache(maxsize=10_000)
def _link(part: str) -> str:
    for found in reversed(_finder().match(part) or []) if len(part) <= _LONGEST_LINK else []:
        if found.schema == "mailto:":
            spelled = f"{found.raw.rpartition('@')[0]} (email address)"
        else:
            host, path = _LINK_PARTS.findall(found.raw)[0]
            words = [word for word in _WORD.findall(unquote(path)) if not _CODE.fullmatch(word)]
            spelled = " / ".join([f"http://{host}", *([" ".join(words)] if words else [])])
        part = f"{part[: found.index]} {spelled} {part[found.last_index :]}"
    return part


@lru_cache(maxsize=10_000)
def _phone_number(digits: str) -> str:
    for region in _REGIONS:
        for found in phonenumbers.PhoneNumberMatcher(
            digits, region, phonenumbers.Leniency.POSSIBLE
        ):
            if sum(map(str.isdigit, found.raw_string)) >= 10:
                return f"{digits[: found.start]}(phone number){digits[found.end :]}"
    return digits


@cache
def _finder() -> LinkifyIt:
    return LinkifyIt(options={"fuzzy_link": True}).tlds(TLDS)
