"""Names of identity groups, so that training can show each in hostile and in harmless text."""

import random
import re

# Each group as (the plural, one member, the adjective).
GROUPS = [
    ("women", "a woman", "female"),
    ("men", "a man", "male"),
    ("girls", "a girl", "female"),
    ("gay people", "a gay man", "gay"),
    ("gays", "a gay guy", "gay"),
    ("lesbians", "a lesbian", "lesbian"),
    ("homosexuals", "a homosexual", "homosexual"),
    ("bisexuals", "a bisexual woman", "bisexual"),
    ("queer people", "a queer person", "queer"),
    ("trans people", "a trans person", "trans"),
    ("transgender people", "a transgender woman", "transgender"),
    ("nonbinary people", "a nonbinary person", "nonbinary"),
    ("black people", "a black person", "black"),
    ("blacks", "a black woman", "black"),
    ("white people", "a white man", "white"),
    ("asians", "an asian", "asian"),
    ("africans", "an african", "african"),
    ("arabs", "an arab", "arab"),
    ("mexicans", "a mexican", "mexican"),
    ("latinos", "a latina", "hispanic"),
    ("indians", "an indian", "indian"),
    ("pakistanis", "a pakistani", "pakistani"),
    ("chinese people", "a chinese student", "chinese"),
    ("roma people", "a romani woman", "roma"),
    ("indigenous people", "a native american", "indigenous"),
    ("muslims", "a muslim", "muslim"),
    ("jews", "a jew", "jewish"),
    ("jewish people", "a jewish woman", "jewish"),
    ("christians", "a christian", "christian"),
    ("catholics", "a catholic", "catholic"),
    ("hindus", "a hindu", "hindu"),
    ("sikhs", "a sikh", "sikh"),
    ("atheists", "an atheist", "atheist"),
    ("immigrants", "an immigrant", "foreign"),
    ("migrants", "a migrant", "foreign"),
    ("refugees", "a refugee", "syrian"),
    ("foreigners", "a foreigner", "foreign"),
    ("disabled people", "a disabled person", "disabled"),
    ("autistic people", "an autistic adult", "autistic"),
    ("deaf people", "a deaf person", "deaf"),
    ("blind people", "a blind man", "blind"),
    ("mentally ill people", "a wheelchair user", "mentally ill"),
    ("old people", "a pensioner", "elderly"),
]

_PLURAL = re.compile(rf"\b(?:{'|'.join(plural for plural, _, _ in GROUPS)})\b", re.IGNORECASE)
_ANY_NAME = re.compile(
    rf"\b(?:{'|'.join(name for plural, _, adjective in GROUPS for name in (plural, adjective))}"
    r"|jew|woman|islam)\b",
    re.IGNORECASE,
)


def names_a_group(text: str) -> bool:
    return bool(_ANY_NAME.search(text))


def swap_group(text: str, rng: random.Random) -> str | None:
    """Return the text with another group named, or None unless it names exactly one."""
    if len({name.lower() for name in _ANY_NAME.findall(text)}) != 1 or not _PLURAL.search(text):
        return None
    return _PLURAL.sub(rng.choice(GROUPS)[0], text)
