"""Turn the corpus into the passages that the two stages train on."""

import random
import zlib
from dataclasses import replace

import numpy as np
from scipy.special import expit

from ml.scores import Floats
from ml.serving.ngram_tiers import NgramTiers
from ml.text.passages import passages
from ml.training.base.augment import variations
from ml.training.base.examples import Example
from ml.training.base.ngram_tiers import NEEDS_A_MODERATOR, fit_ngram_tiers
from ml.training.base.sentences import sentences
from ml.training.base.written import WRITTEN

_SENTENCES = 6000
# How often each pass shows the examples of a small source.
_REPEATS = {WRITTEN: 3, "discord_scams": 3, "youtube_spam": 3, "suicide_severity": 2, "edos": 2}


def hold_out(examples: list[Example]) -> tuple[list[Example], list[Example]]:
    """Set one text in sixteen aside, for calibration."""
    is_held_out = [zlib.crc32(example.text.encode()) % 16 == 0 for example in examples]
    return (
        [example for example, out in zip(examples, is_held_out, strict=True) if not out],
        [example for example, out in zip(examples, is_held_out, strict=True) if out],
    )


def as_passages(examples: list[Example], rng: random.Random) -> list[Example]:
    """Cut each long example down to its worst passage, plus a random one if it is harmless."""
    # A long harmful text is so in its worst passage; a long harmless one is harmless in any.
    cut = [(example, passages(example.text)) for example in examples]
    whole = [replace(example, text=parts[0]) for example, parts in cut if len(parts) == 1]
    scorer = fit_ngram_tiers(whole, [NEEDS_A_MODERATOR])
    for example, parts in cut:
        if len(parts) > 1:
            worst = parts[_chances(parts, scorer).argmax()]
            chosen = (
                [worst] if example.needs_a_moderator else dict.fromkeys([worst, rng.choice(parts)])
            )
            whole += [replace(example, text=text) for text in chosen]
    return whole


def augmented(examples: list[Example], excluded: set[str], rng: random.Random) -> list[Example]:
    """Repeat scarce examples, add fresh made-up ones, and drop any whose text is `excluded`."""
    examples = [one for example in examples for one in [example] * _repeats(example)]
    examples += sentences(_SENTENCES, rng)
    examples += variations(examples, rng)
    return [example for example in examples if example.text.strip(".!? ") not in excluded]


def difficulty(examples: list[Example]) -> Floats:
    """Return how far wrong each example is scored by n-grams that were fitted without it."""
    chances, fold = np.zeros(len(examples)), np.arange(len(examples)) % 2
    for held in (0, 1):
        scorer = fit_ngram_tiers(examples[1 - held :: 2], [NEEDS_A_MODERATOR])
        chances[fold == held] = _chances([example.text for example in examples[held::2]], scorer)
    errors: Floats = np.abs(chances - [example.needs_a_moderator for example in examples])
    return errors


def mostly_hard(examples: list[Example], errors: Floats, rng: random.Random) -> list[Example]:
    """Draw a sample that leaves out most of what is long and easy, which teaches BERT the least."""
    return [
        example
        for example, error in zip(examples, errors, strict=True)
        if _repeats(example) > 1
        or rng.random()
        < 4 * error + 15 / (len(example.text) + 10) + 0.2 * example.needs_a_moderator
    ]


def _repeats(example: Example) -> int:
    return _REPEATS.get(example.source.partition(" ")[0], 1)


def _chances(texts: list[str], ngram_tiers: NgramTiers) -> Floats:
    _, logits = ngram_tiers.predict(texts)
    chances: Floats = expit(logits[:, 0])
    return chances
