"""Spell links, mentions, addresses and numbers so that the models read them as what they are."""

import re
from contextlib import suppress
from functools import cache, lru_cache
from urllib.parse import unquote, urlsplit

import phonenumbers
from linkify_it import LinkifyIt
from linkify_it.tlds import TLDS

from ml.text.words import cached_if_short

# The libraries are slow, so they see only what these find.
_DOT_IN_A_WORD = re.compile(r"\.[^\W\d]{2}|://")
_MANY_DIGITS = re.compile(r"[+(\d][\d ().\-]{7,20}\d")
_LONGEST_LINK = 2000
_PIECE = re.compile(rf"[^\s*|`~]{{1,{_LONGEST_LINK}}}")
# A browser skips this, and linkify-it would take it for the host.
_USER = re.compile(r"(?<=://)[^/?#\\]*@")
# Other bare hosts are as often a file's name or a missing space: "readme.md", "the end.it was".
_SURE_HOST = re.compile(
    r"^www\.|\.(?:app|biz|cc|click|club|cn|co|com|de|dev|edu|eu|fr|gg|gov|icu|info|io|link|live|ly"
    r"|net|online|org|ru|shop|site|store|tk|top|tv|uk|vip|xyz)$"
)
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


def hosts(text: str) -> dict[str, bool]:
    """Return the hosts that the text names, each with whether it is surely a link."""
    found: dict[str, bool] = {}
    if not _DOT_IN_A_WORD.search(text):
        return found
    for part in filter(_DOT_IN_A_WORD.search, _PIECE.findall(text)):
        for link in _finder().match(_USER.sub("", part)) or []:
            with suppress(ValueError):
                address = urlsplit(link.url.replace("\\", "/"))
                if host := (address.hostname or "").rstrip("."):
                    is_sure = link.schema or address.path or _SURE_HOST.search(host)
                    found[host] = found.get(host) or bool(is_sure)
    return found


def _name(mention: re.Match[str]) -> str:
    """Keep a name of words, in which abuse could hide. One with digits reads like spam."""
    return "" if any(map(str.isdigit, mention[1])) else mention[1]


@cached_if_short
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
