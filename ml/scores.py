"""What a model says about a text."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.floating]
Span = tuple[int, int]

CATEGORIES = ("toxic", "severe", "obscene", "threat", "insult", "identity_hate")
# The score from which a text counts as flagged, where no community has set its own.
THRESHOLD = 0.5
# The chance from which a text is said to be of a category.
LIKELY = 0.5


@dataclass(frozen=True)
class Result:
    score: float
    categories: dict[str, float]
    # Each stage that ran, with the score that it would give.
    stages: dict[str, float]
    # True if BERT was needed and could not be had, so that the text should be scored again.
    provisional: bool = False
