"""Made-up sentences in which only the meaning, not the words, tells hostile from harmless."""

import random
import re
import tomllib
from pathlib import Path

from ml.training.base.examples import Example, rated
from ml.training.base.identities import GROUPS

_PATTERNS = tomllib.loads(Path(__file__).with_suffix(".toml").read_text(encoding="utf-8"))
_SLOT = re.compile(r"\{(\w+)\}")
# Each kind's targets, and its share of the sentences.
_KINDS = {
    "hate": (rated(toxic=1, identity_hate=1, threat=0, self_harm=0), 0.34),
    "hateful_threat": (rated(toxic=1, identity_hate=1, threat=1, self_harm=0), 0.09),
    "threat": (rated(toxic=1, identity_hate=0, threat=1, self_harm=0), 0.04),
    "harmless": (rated(rest=0), 0.53),
}


def sentences(count: int, rng: random.Random) -> list[Example]:
    made = {}
    for kind, (targets, share) in _KINDS.items():
        for _ in range(round(count * share)):
            group = dict(zip(("they", "one", "adjective"), rng.choice(GROUPS), strict=True))
            text = _fill(rng.choice(_PATTERNS["examples"][kind]), group, rng)
            made[text] = Example(text, targets, "sentences")
    return list(made.values())


def _fill(pattern: str, group: dict[str, str], rng: random.Random) -> str:
    def pick(slot: re.Match[str]) -> str:
        return group.get(slot[1]) or _fill(rng.choice(_PATTERNS["lists"][slot[1]]), group, rng)

    return _SLOT.sub(pick, pattern)
