"""A model's inputs and results, and the constants for reading them."""

from collections.abc import Mapping
from dataclasses import dataclass, field

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.floating]
Span = tuple[int, int]

ABUSE = ("toxic", "severe", "obscene", "threat", "insult", "identity_hate")
# Reasons for a removal that need not be abuse.
OTHER_HARMS = ("spam", "sexual", "personal_data")
# Self-harm calls for help and not for removal, so it is the one that the score leaves out.
SELF_HARM = "self_harm"
CATEGORIES = (*ABUSE, *OTHER_HARMS, SELF_HARM)
# The logit of what a model cannot see.
NEVER = -20.0
# The score from which a text counts as flagged, where no community has set its own.
THRESHOLD = 0.5
# The classes of a model that was trained on plain labels.
VERDICTS = ("keep", "remove")
# The chance from which a text is said to be of a category.
LIKELY = 0.5


def is_at_risk(categories: Mapping[str, float]) -> bool:
    """Whether the text reads as if its author might harm themselves."""
    return categories.get(SELF_HARM, 0) >= LIKELY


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
    # The score of the base model that this one was trained from; 0 in model format 1.
    base: float = 0
    # The chance that it breaks each learned rule, by key.
    rules: dict[str, float] = field(default_factory=dict)

    def is_flagged(self, threshold: float) -> bool:
        """Whether the text alone would open a case."""
        return self.score >= threshold or is_at_risk(self.categories)

    @property
    def abuse(self) -> float:
        """The score, unless spam or personal data explains it better than abuse does."""
        other = max(self.categories["spam"], self.categories["personal_data"])
        is_other = other >= max(LIKELY, self.categories["toxic"])
        return min(self.score, self.categories["toxic"]) if is_other else self.score

    @property
    def likeliest_class(self) -> str:
        return max(self.classes, key=self.classes.__getitem__, default="")
