"""All that a base model trains on, as passages."""

import random
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from ml.scores import Floats
from ml.training.base import corpus, training_sets
from ml.training.base.examples import Example
from ml.training.base.written import written


@dataclass(frozen=True)
class BaseData:
    examples: list[Example]
    # For calibration.
    held_out: list[Example]
    dev_texts: set[str]

    @classmethod
    def load(cls, folder: Path, cache: Path, rng: random.Random) -> BaseData:
        parts = zip(training_sets.hold_out(corpus.load(folder, cache, rng)), written(), strict=True)
        examples, held_out = (training_sets.as_passages(a + b, rng) for a, b in parts)
        return cls(examples, held_out, corpus.dev_texts(folder))

    def for_ngrams(self, rng: random.Random) -> list[Example]:
        return training_sets.augmented(self.examples, self.dev_texts, rng)

    def one_pass(self, rng: random.Random) -> list[Example]:
        """Return a fresh sample for BERT to train on."""
        hard = training_sets.mostly_hard(self.examples, self._errors, rng)
        return training_sets.augmented(hard, self.dev_texts, rng)

    @cached_property
    def _errors(self) -> Floats:
        return training_sets.difficulty(self.examples)
