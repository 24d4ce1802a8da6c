"""A training example for the base model."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ml.scores import ABUSE, CATEGORIES, Floats

UNRATED = math.nan
CHAT_LINES = "chat lines"
# How toxic swearing is that attacks nobody: under the threshold, and above clean talk.
SWEARING = 0.25


@dataclass(frozen=True)
class Example:
    text: str
    # A chance for each category, in order; UNRATED where the source does not say.
    targets: tuple[float, ...]
    source: str

    @property
    def toxic(self) -> bool:
        return self.targets[0] >= 0.5

    @property
    def needs_a_moderator(self) -> bool:
        return self.toxic or any(chance >= 0.5 for chance in self.targets[len(ABUSE) :])


def rated(*, rest: float = UNRATED, **chances: float) -> tuple[float, ...]:
    return tuple(chances.get(name, rest) for name in CATEGORIES)


def targets(examples: Sequence[Example]) -> Floats:
    return np.array([example.targets for example in examples], np.float32)
