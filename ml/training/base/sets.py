"""Read the public sets, and say what each one's labels mean for each category."""

import csv
import gzip
import html
import json
import random
import re
from collections.abc import Iterator
from pathlib import Path

from ml.scores import ABUSE
from ml.text.passages import LENGTH
from ml.training.base.examples import SWEARING, UNRATED, Example, rated

_JIGSAW_COLUMNS = ("label", "severe_toxic", "obscene", "threat", "insult", "identity_hate")
_HATE_SETS = ("stormfront", "fox_news", "measuring_hate")
_HANDLE = re.compile(
    r"(?:\bRT )?@(?:u[0-9a-f]{6}|user)\b:?|<(?:user|number)>|\[(?:USER|URL)\]|\bURL\b"
)
_LINK = re.compile(r"https?://\S+")
_SENTENCE = re.compile(r"[^.!?\n]+[.!?]*")
_SWEAR_WORD = re.compile(r"fuck|shit|\b(?:damn|ass|bitch|wtf|crap)", re.IGNORECASE)
_FIRST_NAMES = ("Sam", "Alex", "Maria", "Tom", "Priya", "Chris", "Jordan", "Lee", "Anna", "Mike")
# These leave the teacher to say whether the text is abuse.
_UNRATED_ABUSE = dict.fromkeys(ABUSE, UNRATED)


def read_sets(folder: Path, rng: random.Random) -> list[Example]:
    """Return the examples of every set that may train the shipped weights."""
    return [
        *_wikipedia(folder),
        *_tweets(folder, rng),
        *_news(folder),
        *_hate(folder),
        *_harassment(folder),
        *_spam(folder),
        *_self_harm(folder),
        *_harmless(folder, rng),
    ]


def rows(path: Path, split: str) -> list[dict[str, str]]:
    with gzip.open(path, "rt", encoding="utf-8", newline="") as file:
        return [row for row in csv.DictReader(file) if row["split"] == split]


def _train_rows(folder: Path, name: str) -> list[dict[str, str]]:
    return rows(folder / f"{name}.csv.gz", "train")


def _without_handles(text: str, *, links: bool = False) -> str:
    """Remove handles, and links unless asked: they would tell which set a row came from."""
    text = _HANDLE.sub(" ", html.unescape(text))
    return (text if links else _LINK.sub(" ", text)).strip()


def _abuse(**chances: float) -> tuple[float, ...]:
    """Rate each kind of abuse as given or not at all, and take the text to be no other harm."""
    return rated(rest=0, **_UNRATED_ABUSE | chances)


def _wikipedia(folder: Path) -> Iterator[Example]:
    for row in _train_rows(folder, "jigsaw"):
        given = {
            name: float(row[c] or UNRATED) for name, c in zip(ABUSE, _JIGSAW_COLUMNS, strict=True)
        }
        # Its raters call any swearing toxic.
        if given["obscene"] == 1 and not any(given[name] for name in ("severe", *ABUSE[3:])):
            given["toxic"] = 0.65
        yield Example(
            row["text"], rated(rest=0) if row["label"] == "0" else _abuse(**given), "jigsaw"
        )
    for row in _train_rows(folder, "wiki_context"):
        chances = _abuse(toxic=1) if row["label"] == "1" else rated(rest=0)
        yield Example(row["text"], chances, "wiki_context")


def _tweets(folder: Path, rng: random.Random) -> Iterator[Example]:
    """Yield Davidson's tweets, with most of the "offensive" class left out."""
    # That class often marks a dialect, not an attack.
    by_class = {
        "hate": _abuse(toxic=1, identity_hate=0.8),
        "offensive": _abuse(toxic=0.5, obscene=0.9),
        "neither": rated(rest=0),
    }
    for row in _train_rows(folder, "davidson"):
        if row["class"] != "offensive" or rng.random() < 0.08:
            yield Example(_without_handles(row["text"]), by_class[row["class"]], "davidson")


def _news(folder: Path) -> Iterator[Example]:
    """Yield each toxic news comment, and its unmarked sentences as an unrated example."""
    # Every row is toxic, so those sentences stand in for ordinary news talk.
    for row in _train_rows(folder, "civil_spans"):
        if not (spans := json.loads(row["spans"])):
            continue
        yield Example(row["text"], _abuse(toxic=0.85), "civil_spans")
        unmarked = [
            sentence[0]
            for sentence in _SENTENCE.finditer(row["text"])
            if not any(start < sentence.end() and sentence.start() < end for start, end in spans)
        ]
        if len(rest := "".join(unmarked)[: LENGTH // 2].strip()) > 20:
            yield Example(rest, _abuse(), "civil_spans, unmarked")


def _hate(folder: Path) -> Iterator[Example]:
    """Yield the hate speech sets' rows, with `toxic` unrated in those that are not hate."""
    # These sets give plain insults 0, so a 0 says nothing about `toxic`.
    for name in _HATE_SETS:
        for row in _train_rows(folder, name):
            hateful = row["label"] == "1"
            chances = _abuse(toxic=1, identity_hate=1) if hateful else _abuse(identity_hate=0)
            yield Example(_without_handles(row["text"]), chances, name)
    for row in _train_rows(folder, "hatexplain"):
        # Its "normal" posts are full of slurs, so they are no guide to what is fine.
        if row["label"] == "1":
            chances = (
                _abuse(toxic=0.9)
                if row["class"] == "offensive"
                else _abuse(toxic=1, identity_hate=1)
            )
            yield Example(_without_handles(row["text"]), chances, "hatexplain")


def _harassment(folder: Path) -> Iterator[Example]:
    for row in _train_rows(folder, "edos"):
        threat = float(row["class"].startswith("1."))
        sexist = _abuse(toxic=1, identity_hate=0.8, threat=threat, sexual=UNRATED)
        chances = sexist if row["label"] == "1" else _abuse(identity_hate=0)
        yield Example(_without_handles(row["text"]), chances, "edos")
    for row in _train_rows(folder, "convabuse"):
        chances = _abuse(toxic=float(row["abuse_share"]), sexual=float(row["sex_harassment"] or 0))
        yield Example(row["text"], chances, "convabuse")


def _spam(folder: Path) -> Iterator[Example]:
    """Yield the spam sets' rows. A text message that is in both of its sets comes once."""
    known = set()
    for name in ("discord_scams", "youtube_spam", "x_scams", "sms_spam", "sms_phishing"):
        for row in _train_rows(folder, name):
            if (key := row["text"].lower()[:40]) in known:
                continue
            known.add(key)
            # The labels of x_scams are a model's, and weak.
            spam = 0 if row["label"] == "0" else 0.7 if name == "x_scams" else 1
            is_clean = spam or name.startswith("sms")
            chances = rated(rest=0, spam=spam, sexual=UNRATED) if is_clean else _abuse()
            yield Example(_without_handles(row["text"], links=True), chances, name)


def _self_harm(folder: Path) -> Iterator[Example]:
    for row in _train_rows(folder, "suicide_severity"):
        # Level 0 is often despair, with no stated wish to die.
        chance = 1 if row["label"] == "1" else 0.15
        yield Example(
            row["text"], rated(rest=0, obscene=UNRATED, self_harm=chance), "suicide_severity"
        )
    for row in _train_rows(folder, "suicide_support"):
        yield Example(row["text"], rated(rest=0, obscene=UNRATED), "suicide_support")


def _harmless(folder: Path, rng: random.Random) -> Iterator[Example]:
    for name in ("goemotions", "irc_tech"):
        for row in _train_rows(folder, name):
            text = re.sub(r"\[NAME\]", lambda _: rng.choice(_FIRST_NAMES), row["text"])
            swears = bool(_SWEAR_WORD.search(text))
            chances = rated(rest=0, toxic=SWEARING * swears, obscene=0.8 * swears)
            yield Example(_without_handles(text, links=True), chances, name)
