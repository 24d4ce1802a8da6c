"""Variations on real examples: other groups, misspellings, and abuse buried in polite text."""

import random
from dataclasses import replace

from ml.text.disguises import clean
from ml.text.passages import LENGTH
from ml.training.base.examples import Example
from ml.training.base.identities import swap_group


def variations(examples: list[Example], rng: random.Random) -> list[Example]:
    short = [example for example in examples if len(example.text) < LENGTH / 2]
    return [*_other_groups(short, rng), *_misspelled(short, rng), *_buried(short, rng)]


def _other_groups(examples: list[Example], rng: random.Random) -> list[Example]:
    return [
        replace(example, text=text, source="other group")
        for example in examples
        if example.source != "sentences" and (text := swap_group(example.text, rng))
    ]


def _misspelled(examples: list[Example], rng: random.Random) -> list[Example]:
    """Return misspelled copies of a sample of the examples."""
    # Harmless text is misspelled too, or odd spelling itself would look abusive.
    made = []
    for example in rng.sample(examples, len(examples) // 8):
        words = [
            _misspell(word, rng) if len(word) > 3 and rng.random() < 0.35 else word
            for word in example.text.split()
        ]
        # Spaced-out letters lose the gaps between words when they are joined again.
        gaps = [" " if rng.random() < 0.93 else "" for _ in words]
        text = clean("".join(map(str.__add__, words, gaps)))
        made.append(replace(example, text=text, source="misspelled"))
    return made


def _misspell(word: str, rng: random.Random) -> str:
    at = rng.randrange(1, len(word) - 1)
    head, letter, tail = word[:at], word[at], word[at + 1 :]
    return rng.choice(
        [
            head + tail,
            head + "*" + tail,
            head + letter * 2 + tail,
            head + tail[0] + letter + tail[1:],
            head + " " + letter + tail,
            word.replace("l", "1").replace("g", "9").replace("b", "8"),
        ]
    )


def _buried(examples: list[Example], rng: random.Random) -> list[Example]:
    """Return copies of a sample of the examples, each joined to a harmless text."""
    polite = [example.text for example in examples if example.targets[0] == 0]
    made = []
    for example in rng.sample(examples, len(examples) // 25):
        parts = [rng.choice(polite), example.text]
        if rng.random() < 0.3:
            parts.reverse()
        made.append(replace(example, text=" ".join(parts), source="buried"))
    return made
