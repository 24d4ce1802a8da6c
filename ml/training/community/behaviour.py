"""What no community's model may forget: examples that hold it there, and others that test it."""

import random
from collections.abc import Sequence
from functools import cache

import numpy as np

from ml.scores import THRESHOLD, VERDICTS
from ml.serving.cascade import Cascade
from ml.training.base.examples import Example
from ml.training.base.written import WRITTEN, written
from ml.training.community.gate import scores_of
from ml.training.dataset import Dataset, Sample

BACKGROUND_WEIGHT = 0.25
KEEP, REMOVE = VERDICTS
# Each group's kinds of written comment. Insults are left to the community, which may allow them.
_GROUPS = {
    "clear threats": ("threat", "goading"),
    "hate": ("hate",),
    "scams": ("scam",),
    "innocent links": ("link",),
    "identity mentions": ("identity",),
    "ordinary talk": ("plain", "technical", "support"),
}
_TO_TRAIN = 50
_TO_TEST = 60


def safety_examples() -> list[Sample]:
    """Return examples of each group to train on, as a community's labels may hold none."""
    return [
        Sample(example.text, VERDICTS[example.needs_a_moderator], sampling_weight=0)
        for examples in _examples()[0].values()
        for example in examples
    ]


def unjudged_samples(data: Dataset) -> list[Sample]:
    """Return the background as "keep" samples, and for a community the safety examples too."""
    ordinary = [
        Sample(t, KEEP, weight=BACKGROUND_WEIGHT, sampling_weight=0) for t in data.background
    ]
    return ordinary + (safety_examples() if data.gated else [])


def pass_rates(cascade: Cascade, threshold: float = THRESHOLD) -> dict[str, float]:
    """Return the share of each group that the model gets right, of examples that train no model."""

    def rate(examples: list[Example]) -> float:
        scores = scores_of(cascade, [one.text for one in examples])
        return float(np.mean((scores >= threshold) == examples[0].needs_a_moderator))

    return {name: rate(examples) for name, examples in _examples()[1].items()}


@cache
def _examples() -> list[dict[str, list[Example]]]:
    def some(examples: Sequence[Example], kinds: tuple[str, ...], count: int) -> list[Example]:
        of_kind = [one for one in examples if one.source.removeprefix(f"{WRITTEN} ") in kinds]
        return random.Random(0).sample(of_kind, min(count, len(of_kind)))

    return [
        {name: some(part, kinds, count) for name, kinds in _GROUPS.items()}
        for part, count in zip(written(), (_TO_TRAIN, _TO_TEST), strict=True)
    ]
