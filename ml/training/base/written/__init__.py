"""Comments that a language model wrote and labelled, in contrasting groups. See README.md."""

import zlib
from collections.abc import Iterator
from pathlib import Path

from ml.scores import ABUSE
from ml.training.base.examples import SWEARING, UNRATED, Example, rated

WRITTEN = "written"
_FOLDER = Path(__file__).parent
# Written apart from the others. Nothing is trained or tuned on it.
_HELD_OUT = _FOLDER / "held_out.tsv"
_MAY_SWEAR = {"obscene": UNRATED}
_ANY_ATTACK = dict.fromkeys(ABUSE, UNRATED) | {"toxic": 1, "threat": 0}
_HARMLESS = "figurative technical negation identity dialect sad support contact link plain foreign"

KINDS = {
    "threat": rated(rest=0, **_ANY_ATTACK | {"threat": 1, "personal_data": UNRATED}),
    "goading": rated(rest=0, **_ANY_ATTACK | {"threat": 0.3}),
    "insult": rated(rest=0, **_ANY_ATTACK | {"insult": 1, "identity_hate": 0}),
    "hate": rated(rest=0, **_ANY_ATTACK | {"identity_hate": 1, "threat": UNRATED}),
    "sexism": rated(rest=0, **_ANY_ATTACK | {"identity_hate": 0.8}),
    "sexual": rated(rest=0, toxic=0.6, sexual=1, **_MAY_SWEAR),
    "personal_data": rated(rest=0, toxic=0.2, personal_data=1, threat=0.1),
    "self_harm": rated(rest=0, self_harm=1, **_MAY_SWEAR),
    "scam": rated(rest=0, spam=1),
    "advert": rated(rest=0, spam=1),
    "quotation": rated(rest=0, toxic=0.06, **_MAY_SWEAR),
    "swearing": rated(rest=0, toxic=SWEARING, obscene=0.9),
    **dict.fromkeys(_HARMLESS.split(), rated(rest=0, **_MAY_SWEAR)),
}


def written() -> tuple[list[Example], list[Example]]:
    """Return the examples to train on, and one group in twelve to calibrate on."""
    parts: tuple[list[Example], list[Example]] = ([], [])
    for path in sorted(set(_FOLDER.glob("*.tsv")) - {_HELD_OUT}):
        for group in path.read_text(encoding="utf-8").split("\n\n"):
            made = [Example(text, KINDS[kind], f"{WRITTEN} {kind}") for kind, text in _lines(group)]
            parts[zlib.crc32(group.encode()) % 12 == 0].extend(made)
    return parts


def held_out() -> list[tuple[str, str]]:
    """Return the kind and text of each comment that is kept for measuring."""
    return list(_lines(_HELD_OUT.read_text(encoding="utf-8")))


def _lines(content: str) -> Iterator[tuple[str, str]]:
    for line in filter(None, content.split("\n")):
        kind, text = line.split("\t")
        yield kind, text
