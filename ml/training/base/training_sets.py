"""Turn the corpus into the passages that the two stages train on."""

import random
import zlib
from dataclasses import replace

from scipy.special import expit

from ml.scores import Floats
from ml.serving.ngram_tiers import NgramTiers
from ml.text import ngrams
from ml.text.passages import passages
from ml.training.base.augment import variations
from ml.training.base.examples import Example
from ml.training.base.ngram_tiers import fit_ngram_tiers
from ml.training.base.sentences import sentences

_SENTENCES = 12_000


def hold_out(examples: list[Example]) -> tuple[list[Example], list[Example]]:
    """Set one text in sixteen aside, for calibration."""
    is_held_out = [zlib.crc32(example.text.encode()) % 16 == 0 for example in examples]
    return (
        [example for example, out in zip(examples, is_held_out, strict=True) if not out],
        [example for example, out in zip(examples, is_held_out, strict=True) if out],
    )


def as_passages(examples: list[Example], rng: random.Random) -> list[Example]:
    """Cut each long example down to its worst passage, plus a random one if it is harmless."""
    # A long toxic text is toxic in its worst passage; a long harmless one is harmless in any.
    cut = [(example, passages(example.text)) for example in examples]
    whole = [replace(example, text=parts[0]) for example, parts in cut if len(parts) == 1]
    scorer = fit_ngram_tiers(whole, outputs=["toxic"])
    for example, parts in cut:
        if len(parts) > 1:
            worst = parts[_toxicity(parts, scorer).argmax()]
            chosen = [worst] if example.toxic else dict.fromkeys([worst, rng.choice(parts)])
            whole += [replace(example, text=text) for text in chosen]
    return whole


def augmented(examples: list[Example], excluded: set[str], rng: random.Random) -> list[Example]:
    """Add fresh made-up examples, and drop any example whose text is in `excluded`."""
    examples = examples + sentences(_SENTENCES, rng)
    examples += variations(examples, rng)
    return [example for example in examples if example.text.strip(".!? ") not in excluded]


def without_the_easiest(
    examples: list[Example], ngram_tiers: NgramTiers, rng: random.Random
) -> list[Example]:
    """Drop most of the long passages that the n-gram stage finds plainly fine."""
    # They cost BERT the most time and teach it the least.
    toxicity = _toxicity([example.text for example in examples], ngram_tiers)
    return [
        example
        for example, chance in zip(examples, toxicity, strict=True)
        if example.toxic or chance > 0.04 or len(example.text) < 80 or rng.random() < 0.2
    ]


def _toxicity(texts: list[str], ngram_tiers: NgramTiers) -> Floats:
    chances: Floats = expit(ngram_tiers.logits(ngrams.features(texts, ngram_tiers.idf))[:, 0])
    return chances
