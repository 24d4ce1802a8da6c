"""Respell a text as it might be posted in African-American English.

Public sets hold that dialect mostly under "offensive", so a model takes it for a sign of abuse.
Respelling harmless and harmful texts alike shows that it is a sign of neither.
"""

import random
import re

_SPELLINGS = {
    "the": ("da", "tha"),
    "that": ("dat",),
    "this": ("dis",),
    "them": ("dem", "em"),
    "with": ("wit",),
    "you": ("u", "yu", "ya"),
    "your": ("yo", "ya"),
    "you guys": ("yall", "y'all"),
    "about": ("bout",),
    "because": ("cuz",),
    "going to": ("finna", "gon", "bout to"),
    "i will": ("ima", "imma"),
    "i don't": ("ion",),
    "trying to": ("tryna",),
    "isn't": ("ain't", "aint"),
    "didn't": ("ain't",),
    "is not": ("ain't",),
    "are": ("", "be"),
    "is": ("", "be"),
    "little": ("lil",),
    "really": ("hella", "mad"),
    "something": ("sumn",),
    "their": ("they",),
    "mom": ("momma",),
}
# These are coarse, but in this use they attack nobody.
_COARSE = {
    **dict.fromkeys(("guy", "dude", "man", "friend", "bro", "somebody", "someone"), ("nigga",)),
    **dict.fromkeys(("guys", "people", "men", "friends", "folks"), ("niggas",)),
    **dict.fromkeys(("stuff", "things", "thing"), ("shit",)),
    **{word: (f"{word} ass",) for word in ("big", "long", "good", "old", "cold", "whole", "funny")},
    "myself": ("my ass",),
    "wow": ("damn",),
}
_WORD = re.compile(
    rf"\b(?:{'|'.join(sorted(_SPELLINGS | _COARSE, key=len, reverse=True))}|\w{{2,}}ing)\b(?!')"
)
_ENDINGS = ("", "", "", " lol", " smh", " lmao", " fr", " tho", " bruh")


def in_dialect(text: str, rng: random.Random) -> tuple[str, bool]:
    """Return the respelled text, and whether it has gained a coarse word."""
    is_coarse = False

    def respell(found: re.Match[str]) -> str:
        nonlocal is_coarse
        if rng.random() < 0.3:
            return found[0]
        is_coarse |= found[0] in _COARSE
        return rng.choice(_SPELLINGS.get(found[0]) or _COARSE.get(found[0]) or [found[0][:-1]])

    respelled = _WORD.sub(respell, text).rstrip(".") + rng.choice(_ENDINGS)
    return " ".join(respelled.split()), is_coarse
