"""The public sets that the shipped weights train on, brought to one meaning of "toxic"."""

import random
import re
from collections import Counter
from dataclasses import replace
from itertools import compress
from pathlib import Path

from scipy.special import expit

from ml.scores import ABUSE, CATEGORIES
from ml.text.disguises import clean
from ml.training.base.examples import CHAT_LINES, SWEARING, UNRATED, Example, rated
from ml.training.base.identities import names_a_group
from ml.training.base.ngram_tiers import fit_ngram_tiers
from ml.training.base.sets import read_sets, rows
from ml.training.base.teacher import soft_labels

_WORD = re.compile(r"[a-z]{2,15}")
_CHAT_LINE_COUNT = 45_000
_RUDE_AT_MOST = 0.6
_PLAINLY_FINE = 0.2
_SEXUAL_WORD = re.compile(
    r"\b(?:sex|suck|dick|cock|puss|tit|boob|rape|cum|naked|nude|horny|hot|ass\b)", re.IGNORECASE
)


def load(folder: Path, cache: Path, rng: random.Random) -> list[Example]:
    """Return the examples, with their text as it was written."""
    examples = read_sets(folder, rng)
    labelled = _with_soft_labels(_plainly_fine_rated(examples), cache) + _with_soft_labels(
        _chat_lines(examples, rng), cache
    )
    return list(map(_unrated_if_sexual, labelled))


def dev_texts(folder: Path) -> set[str]:
    """Return every dev text, cleaned, so that no made-up example can repeat one by chance."""
    dev = (row for path in sorted(folder.glob("*.csv.gz")) for row in rows(path, "dev"))
    return {clean(row["text"]).strip(".!? ") for row in dev}


def _chat_lines(examples: list[Example], rng: random.Random) -> list[Example]:
    """Return single words and runs of a few, from the informal examples, as unrated examples."""
    # They stand in for chat, of which little may ship.
    informal = [e for e in examples if e.toxic or e.source in ("davidson", "measuring_hate")]
    lines = []
    for example in rng.choices(informal, k=_CHAT_LINE_COUNT):
        words = example.text.lower().split()
        start = rng.randrange(len(words) or 1)
        lines.append(" ".join(words[start : start + rng.randint(1, 5)]).strip('.,;:"')[:60])
    used = Counter(word for e in informal for word in set(_WORD.findall(e.text.lower())))
    lines += sorted(word for word, count in used.items() if count > 2)
    unrated = rated(rest=0, **dict.fromkeys(ABUSE, UNRATED))
    return [Example(line, unrated, CHAT_LINES) for line in dict.fromkeys(lines) if line]


def _plainly_fine_rated(examples: list[Example]) -> list[Example]:
    """Rate as no abuse the unrated examples that n-grams are sure of, to spare the slow teacher."""
    talk = [replace(one, text=clean(one.text)) for one in examples if one.source == "jigsaw"]
    unrated = [i for i, example in enumerate(examples) if example.targets[0] is UNRATED]
    _, logits = fit_ngram_tiers(talk, ["toxic"]).predict([clean(examples[i].text) for i in unrated])
    examples = examples.copy()
    for i in compress(unrated, expit(logits[:, 0]) < _PLAINLY_FINE):
        others = examples[i].targets[len(ABUSE) :]
        examples[i] = replace(examples[i], targets=(*[0] * len(ABUSE), *others))
    return examples


def _with_soft_labels(examples: list[Example], cache: Path) -> list[Example]:
    """Give the teacher's labels to each example whose source does not say if it is toxic."""
    unrated = [i for i, example in enumerate(examples) if example.targets[0] is UNRATED]
    examples = examples.copy()
    predicted = soft_labels([examples[i].text for i in unrated], cache)
    for i, (toxic, severe, obscene, threat, insult, hate) in zip(unrated, predicted, strict=True):
        example = examples[i]
        # The teacher takes a group's name for abuse, so it is only asked about the rest.
        if names_a_group(example.text):
            toxic, hate = max(obscene, threat, insult), UNRATED
        # It calls any swearing toxic too. That share counts only as far as it attacks someone.
        toxic = max(toxic * (1 - obscene * (1 - SWEARING)), min(toxic, 1.2 * max(threat, insult)))
        if example.targets[ABUSE.index("identity_hate")] == 0:
            # It may be rude, but its raters found no hate in it, so it ranks below what is hate.
            toxic, hate = min(toxic, _RUDE_AT_MOST), 0
        abuse = (toxic, severe, obscene, threat, insult, hate)
        examples[i] = replace(example, targets=(*abuse, *example.targets[len(ABUSE) :]))
    return examples


def _unrated_if_sexual(example: Example) -> Example:
    """Sets that were not rated for sexual remarks hold some, among their abuse."""
    if example.source == "convabuse" or not (example.toxic and _SEXUAL_WORD.search(example.text)):
        return example
    chances = dict(zip(CATEGORIES, example.targets, strict=True)) | {"sexual": UNRATED}
    return replace(example, targets=rated(**chances))
