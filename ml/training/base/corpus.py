"""The public sets that the shipped weights train on, brought to one meaning of "toxic"."""

import csv
import gzip
import html
import json
import random
import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from ml.text.disguises import clean
from ml.text.passages import LENGTH
from ml.training.base.examples import CHAT_LINES, UNRATED, Example, rated
from ml.training.base.identities import names_a_group
from ml.training.base.teacher import soft_labels

_JIGSAW_COLUMNS = ("label", "severe_toxic", "obscene", "threat", "insult", "identity_hate")
_HATE_SETS = ("stormfront", "fox_news", "measuring_hate")
_HANDLE = re.compile(r"(?:\bRT )?@(?:u[0-9a-f]{6}|user)\b:?|https?://\S+|\bURL\b")
_SENTENCE = re.compile(r"[^.!?\n]+[.!?]*")
_WORD = re.compile(r"[a-z]{2,15}")
_CHAT_LINE_COUNT = 70_000


def load(folder: Path, cache: Path, rng: random.Random) -> list[Example]:
    """Return the examples, with their text as it was written."""
    examples = _examples(folder, rng)
    return _with_soft_labels(examples, cache) + _with_soft_labels(_chat_lines(examples, rng), cache)


def load_sample(folder: Path, cache: Path, rng: random.Random, count: int) -> list[Example]:
    """Return a sample of the examples that fit in one passage."""
    short = [example for example in _examples(folder, rng) if len(example.text) <= LENGTH]
    return _with_soft_labels(rng.sample(short, count), cache)


def dev_texts(folder: Path) -> set[str]:
    """Return every dev text, cleaned, so that no made-up example can repeat one by chance."""
    rows = (row for path in sorted(folder.glob("*.csv.gz")) for row in _rows(path))
    return {clean(row["text"]).strip(".!? ") for row in rows if row["split"] == "dev"}


def _examples(folder: Path, rng: random.Random) -> list[Example]:
    return [*_wikipedia(folder), *_tweets(folder, rng), *_news(folder), *_hate(folder)]


def _rows(path: Path) -> list[dict[str, str]]:
    with gzip.open(path, "rt", encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file))


def _train_rows(folder: Path, name: str) -> list[dict[str, str]]:
    return [row for row in _rows(folder / f"{name}.csv.gz") if row["split"] == "train"]


def _without_handles(text: str) -> str:
    """Remove handles and links, which would tell the model which set a row came from."""
    return _HANDLE.sub(" ", html.unescape(text)).strip()


def _wikipedia(folder: Path) -> Iterator[Example]:
    for row in _train_rows(folder, "jigsaw"):
        chances = tuple(float(row[column] or UNRATED) for column in _JIGSAW_COLUMNS)
        yield Example(row["text"], rated(rest=0) if row["label"] == "0" else chances, "jigsaw")
    for row in _train_rows(folder, "wiki_context"):
        chances = rated(toxic=1) if row["label"] == "1" else rated(rest=0)
        yield Example(row["text"], chances, "wiki_context")


def _tweets(folder: Path, rng: random.Random) -> Iterator[Example]:
    """Yield Davidson's tweets, with most of the "offensive" class left out."""
    # That class often marks a dialect, not an attack.
    by_class = {
        "hate": rated(toxic=1, identity_hate=0.8),
        "offensive": rated(toxic=0.9),
        "neither": rated(rest=0),
    }
    for row in _train_rows(folder, "davidson"):
        if row["class"] != "offensive" or rng.random() < 0.15:
            yield Example(_without_handles(row["text"]), by_class[row["class"]], "davidson")


def _news(folder: Path) -> Iterator[Example]:
    """Yield each toxic news comment, and its unmarked sentences as an unrated example."""
    # Every row is toxic, so those sentences stand in for ordinary news talk.
    for row in _train_rows(folder, "civil_spans"):
        if not (spans := json.loads(row["spans"])):
            continue
        yield Example(row["text"], rated(toxic=0.9), "civil_spans")
        unmarked = [
            sentence[0]
            for sentence in _SENTENCE.finditer(row["text"])
            if not any(start < sentence.end() and sentence.start() < end for start, end in spans)
        ]
        if len(rest := "".join(unmarked)[:LENGTH].strip()) > 20:
            yield Example(rest, rated(), "civil_spans, unmarked")


def _hate(folder: Path) -> Iterator[Example]:
    """Yield the hate speech sets' rows, with `toxic` unrated in those that are not hate."""
    # These sets give plain insults 0, so a 0 says nothing about `toxic`.
    for name in _HATE_SETS:
        for row in _train_rows(folder, name):
            hateful = row["label"] == "1"
            chances = rated(toxic=1, identity_hate=1) if hateful else rated(identity_hate=0)
            yield Example(_without_handles(row["text"]), chances, name)


def _chat_lines(examples: list[Example], rng: random.Random) -> list[Example]:
    """Return single words and runs of a few, from the informal examples, as unrated examples."""
    # They stand in for chat, as no set that may ship is chat.
    informal = [e for e in examples if e.toxic or e.source in ("davidson", "measuring_hate")]
    lines = []
    for example in rng.choices(informal, k=_CHAT_LINE_COUNT):
        words = clean(example.text).split()
        start = rng.randrange(len(words) or 1)
        lines.append(" ".join(words[start : start + rng.randint(1, 5)]).strip('.,;:"'))
    used = Counter(word for e in informal for word in set(_WORD.findall(clean(e.text))))
    lines += sorted(word for word, count in used.items() if count > 1)
    return [Example(line, rated(), CHAT_LINES) for line in dict.fromkeys(lines) if line]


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
        if example.targets[-1] == 0:
            hate = 0
        examples[i] = replace(example, targets=(toxic, severe, obscene, threat, insult, hate))
    return examples
