"""A model's inputs and results, and the constants for reading them."""

from dataclasses import dataclass, field

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.floating]
Span = tuple[int, int]

CATEGORIES = ("toxic", "severe", "obscene", "threat", "insult", "identity_hate")
# The score from which a text counts as flagged, where no community has set its own.
THRESHOLD = 0.5
# The classes of a model that was trained on plain labels.
VERDICTS = ("keep", "remove")
# The chance from which a text is said to be of a category.
LIKELY = 0.5


@dataclass(frozen=True)
class Context:
    """What was known around a text when it arrived. None is unknown, not zero."""

    parent: str = ""
    votes: float | None = None
    depth: float | None = None
    seconds_since_parent: float | None = None
    # The record of its author and its thread, by name. What is unknown is left out.
    numbers: dict[str, float] = field(default_factory=dict)
    categories: dict[str, str] = field(default_factory=dict)


@dataclass(frozen=True)
class Result:
    score: float
    categories: dict[str, float]
    # Each stage that ran, with the score that it would give. "tiered" is the n-gram stage.
    stages: dict[str, float]
    # True if BERT was needed and could not be had, so that the text should be scored again.
    provisional: bool = False
    language: str | None = None
    # False if the text is in a language that the model cannot read: a low score then means nothing.
    checked: bool = True
    # The chance of each class, for a model that was trained on named classes.
    classes: dict[str, float] = field(default_factory=dict)

    @property
    def likeliest_class(self) -> str:
        return max(self.classes, key=self.classes.__getitem__, default="")
