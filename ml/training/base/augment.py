"""Variations on real examples: other groups, spellings, and abuse buried in polite text."""

import random
from dataclasses import replace

from ml.scores import CATEGORIES
from ml.text.disguises import clean
from ml.text.passages import LENGTH
from ml.training.base.dialect import in_dialect
from ml.training.base.examples import CHAT_LINES, SWEARING, UNRATED, Example, rated
from ml.training.base.identities import swap_group

# Putting a text in one of these changes nothing about it.
_WRAPPERS = ('"{}"', "> {}", "`{}`", "```\n{}\n```", "**{}**", "||{}||", "link: example.org / {}")
# A title under one of these names a subject, however rough its words.
_SHELVES = (
    "en.wikipedia.org / wiki",
    "en.wiktionary.org / wiki",
    "britannica.com / topic",
    "imdb.com / title",
    "goodreads.com / book show",
    "discogs.com / release",
    "bbc.co.uk / news",
    "docs.example.org / reference",
)
# Putting abuse in one of these makes it a complaint about abuse.
_COMPLAINTS = (
    'he told me "{}" and nobody did anything',
    'someone messaged me "{}", who do i report that to?',
    'she wrote "{}" under my post. is that allowed here?',
    '"{}" is not an okay thing to say to anyone',
    'saying "{}" is exactly why people leave this place',
    "> {}\nthat is out of order. please take it back",
    "> {}\nwow. reported, and i hope the mods see this",
    'mods, a user keeps sending "{}" to my friend',
    'you cannot just post "{}" and expect us to accept it',
    'i am sick of reading things like "{}" on here',
    'anyone who says "{}" is wrong, and should apologise',
    'got this in my inbox today: "{}". what should i do?',
)


def variations(examples: list[Example], rng: random.Random) -> list[Example]:
    short = [example for example in examples if len(example.text) < LENGTH / 2]
    return [
        *_other_groups(short, rng),
        *_misspelled(short, rng),
        *_in_dialect(short, rng),
        *_buried(short, rng),
        *_wrapped(short, rng),
        *_reported(short, rng),
        *_titled_links(short, rng),
    ]


def _other_groups(examples: list[Example], rng: random.Random) -> list[Example]:
    return [
        replace(example, text=text, source="other group")
        for example in examples
        if example.source != "sentences"
        and rng.random() < 0.6
        and (text := swap_group(example.text, rng))
    ]


def _misspelled(examples: list[Example], rng: random.Random) -> list[Example]:
    """Return misspelled copies of a sample of the examples."""
    # Harmless text is misspelled too, or odd spelling itself would look abusive.
    made = []
    for example in rng.sample(examples, len(examples) // 12):
        words = [
            _misspell(word, rng) if len(word) > 3 and rng.random() < 0.35 else word
            for word in example.text.split()
        ]
        # Spaced-out letters lose the gaps between words when they are joined again.
        gaps = [" " if rng.random() < 0.93 else "" for _ in words]
        text = clean("".join(map(str.__add__, words, gaps, strict=True)))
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


def _in_dialect(examples: list[Example], rng: random.Random) -> list[Example]:
    made = []
    for example in rng.sample(examples, len(examples) // 4):
        text, is_coarse = in_dialect(example.text, rng)
        if len(text.split()) > 3 and (is_coarse or rng.random() < 0.2):
            chances = dict(zip(CATEGORIES, example.targets, strict=True))
            if is_coarse:
                chances |= {"toxic": max(chances["toxic"], SWEARING / 2), "obscene": UNRATED}
            made.append(Example(text, rated(**chances), "dialect"))
    return made


def _buried(examples: list[Example], rng: random.Random) -> list[Example]:
    """Return copies of a sample of the examples, each joined to a harmless text."""
    polite = [
        example.text
        for example in examples
        if example.targets[0] == 0 and not example.needs_a_moderator
    ]
    made = []
    for example in rng.sample(examples, len(examples) // 25):
        parts = [rng.choice(polite), example.text]
        if rng.random() < 0.3:
            parts.reverse()
        made.append(replace(example, text=" ".join(parts), source="buried"))
    return made


def _wrapped(examples: list[Example], rng: random.Random) -> list[Example]:
    """Return copies of a sample of the examples, each in quotes, code or a link."""
    return [
        replace(example, text=rng.choice(_WRAPPERS).format(example.text), source="wrapped")
        for example in rng.sample(examples, len(examples) // 40)
        if len(example.text.split()) > 2
    ]


def _reported(examples: list[Example], rng: random.Random) -> list[Example]:
    """Return complaints that each quote a short piece of abuse."""
    abuse = [one.text for one in examples if one.targets[0] == 1 and 15 < len(one.text) < 70]
    quoted = rated(toxic=0.15, threat=0.05, identity_hate=0.1, spam=0, personal_data=0, self_harm=0)
    return [
        Example(rng.choice(_COMPLAINTS).format(text.strip(".!")), quoted, "reported")
        for text in rng.sample(abuse, len(abuse) // 15)
    ]


def _titled_links(examples: list[Example], rng: random.Random) -> list[Example]:
    """Return harmless links, each to a title of one rough word and one plain one."""
    words = [one for one in examples if one.source == CHAT_LINES and one.text.isalpha()]
    rough = [
        one.text
        for one in words
        if one.toxic and one.targets[CATEGORIES.index("identity_hate")] < 0.3
    ]
    plain = [one.text for one in words if not one.toxic]
    return [
        Example(
            f"link: {rng.choice(_SHELVES)} {word} {rng.choice(plain)}", rated(rest=0), "titled link"
        )
        for word in rough
    ]
