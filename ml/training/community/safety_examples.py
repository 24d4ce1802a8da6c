"""Texts that nobody judged, added so that a community's model does not forget the obvious."""

import random

from ml.scores import CATEGORIES, VERDICTS
from ml.training.base.sentences import sentences
from ml.training.dataset import Dataset, Sample

BACKGROUND_WEIGHT = 0.25
KEEP, REMOVE = VERDICTS
_PER_CLASS = 100


def safety_examples() -> list[Sample]:
    """Return made-up threats and harmless mentions of identity, as a community may have neither."""
    made, threat = sentences(40 * _PER_CLASS, random.Random(0)), CATEGORIES.index("threat")
    threats = [example.text for example in made if example.targets[threat] == 1]
    harmless = [example.text for example in made if not example.toxic]
    return [
        *(Sample(text, REMOVE, sampling_weight=0) for text in threats[-_PER_CLASS:]),
        *(Sample(text, KEEP, sampling_weight=0) for text in harmless[:_PER_CLASS]),
    ]


def unjudged_samples(data: Dataset) -> list[Sample]:
    """Return the background as "keep" samples, and for a community the safety examples too."""
    ordinary = [
        Sample(t, KEEP, weight=BACKGROUND_WEIGHT, sampling_weight=0) for t in data.background
    ]
    return ordinary + (safety_examples() if data.gated else [])
