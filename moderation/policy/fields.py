"""Form fields for an automation's values. Each takes what a page sends, or what a file holds."""

import re
from collections.abc import Callable, Collection, Sequence
from typing import Any

from django import forms
from django.core.exceptions import ValidationError

from ml.scores import CATEGORIES
from ml.text.patterns import Patterns
from ml.text.phrases import STEM, words_of
from moderation.policy.periods import PERIOD, UNITS
from moderation.record.languages import LANGUAGES, language_name
from moderation.record.text import storable

MOST_ENTRIES = 10_000
_LONGEST_ENTRY = 100
_SHORTEST_STEM = 3
_DOMAIN = re.compile(r"(?:\w+://)?(?:www\.|\*\.|\.)?((?:[\w-]+\.)*[\w-]{2,})/?")
_RATE = re.compile(rf"([1-9][0-9]{{0,2}}) in {PERIOD.pattern}")
# The comma in 10,000 parts nothing.
_ENTRY = re.compile(
    r' *"([^"\n]+)"(?=\s*(?:,|$))|((?:[^,\n、，]|(?<=\d),(?=\d{3}))+)', re.MULTILINE
)
_HARMLESS = ("", "ok", "Thanks, see you on Sunday.")


class Parts(forms.MultiWidget):
    """Several controls for one value, with words between them."""

    template_name = "policy/parts.html"

    def __init__(
        self,
        widgets: Sequence[forms.Widget],
        join: Callable[..., Any],
        split: Callable[[Any], Sequence[Any]],
    ) -> None:
        super().__init__(list(widgets))
        self._join, self._split = join, split

    def decompress(self, value: Any) -> list[Any]:
        return list(self._split(value)) if value else []

    def value_from_datadict(self, data: Any, files: Any, name: str) -> Any:
        if name in data:
            return data[name]
        parts = [part or "" for part in super().value_from_datadict(data, files, name)]
        return self._join(*parts) if parts[0] else None


class Entries(forms.Field):
    """A list, or a text with commas or line breaks between entries. Quotes keep a comma."""

    widget = forms.Textarea({"rows": 1, "placeholder": "one, or several with commas between"})

    def prepare_value(self, value: Any) -> Any:
        if not isinstance(value, list):
            return value
        return ", ".join(one if _ENTRY.findall(one) == [("", one)] else f'"{one}"' for one in value)

    def to_python(self, value: Any) -> list[str]:
        given = value or []
        if isinstance(value, str):
            given = [quoted or bare for quoted, bare in _ENTRY.findall(value)]
        if not (isinstance(given, list) and all(isinstance(one, str) for one in given)):
            raise ValidationError("Give text in quotes, or a list of texts.")
        entries = [storable(entry).strip() for entry in given]
        if len(entries) > MOST_ENTRIES or max(map(len, entries), default=0) > _LONGEST_ENTRY:
            raise ValidationError(f"At most {MOST_ENTRIES:,}, of {_LONGEST_ENTRY} characters each.")
        return list(dict.fromkeys(map(self.entry, filter(None, entries))))

    def entry(self, given: str) -> str:
        return given


class Channels(Entries):
    def entry(self, given: str) -> str:
        return given.lstrip("#") or given


class Reasons(Entries):
    """Its form gives it the community's report reasons."""

    widget = forms.Textarea({"rows": 1, "placeholder": "threat, hate"})
    slugs: Collection[str] = ()

    def entry(self, given: str) -> str:
        if given not in self.slugs:
            raise ValidationError(f"“{given}” is no report reason. Use: {', '.join(self.slugs)}.")
        return given


class Words(Entries):
    widget = forms.Textarea(
        {"rows": 2, "placeholder": "free nitro, scam* (a * stands for any ending)"}
    )

    def entry(self, given: str) -> str:
        letters = "".join(words_of(given))
        shortest = _SHORTEST_STEM if given.endswith(STEM) else 2
        if STEM in given.removesuffix(STEM):
            raise ValidationError(f"“{given}”: a * can only end a word. A pattern can do more.")
        if not any(map(str.isalnum, letters)) or (letters.isascii() and len(letters) < shortest):
            raise ValidationError(f"“{given}” would match nearly everything, or nothing.")
        return given


class Domains(Entries):
    widget = forms.Textarea({"rows": 1, "placeholder": "example.com, example.org"})

    def entry(self, given: str) -> str:
        if not (found := _DOMAIN.fullmatch(given.lower())):
            raise ValidationError(f"“{given}” is not a domain, such as example.com.")
        return found[1]


class Languages(Entries):
    widget = forms.Textarea({"rows": 1, "placeholder": "Spanish, French"})

    def entry(self, given: str) -> str:
        codes = {
            spelling.lower(): code for code in LANGUAGES for spelling in (code, language_name(code))
        }
        if given.lower() not in codes:
            raise ValidationError(f"“{given}” is not a language that Flagdesk can tell.")
        return codes[given.lower()]


def language_names(codes: Collection[str]) -> str:
    return " or ".join(map(language_name, codes))


class Pattern(forms.CharField):
    def __init__(self, **options: Any) -> None:
        super().__init__(max_length=500, strip=False, validators=[_check_pattern], **options)

    def to_python(self, value: Any) -> str | None:
        if not isinstance(value, str | None):
            raise ValidationError("Give one pattern, in quotes. Put | between alternatives.")
        return super().to_python(value)


def _check_pattern(pattern: str) -> None:
    try:
        patterns = Patterns([pattern])
    except ValueError:
        raise ValidationError(
            "RE2 cannot read this regular expression. It has no lookaround or backreferences."
        ) from None
    if patterns.found_in(_HARMLESS[0]) or all(map(patterns.found_in, _HARMLESS[1:])):
        raise ValidationError("This would match nearly everything.")


class Either(forms.TypedChoiceField):
    def __init__(self, yes: str, no: str, **options: Any) -> None:
        super().__init__(
            choices=[("", "—"), ("True", yes), ("False", no)],
            coerce=lambda value: value == "True",
            empty_value=None,
            error_messages={"invalid_choice": "Give true or false."},
            **options,
        )


class Count(forms.IntegerField):
    def __init__(self, **options: Any) -> None:
        super().__init__(min_value=1, max_value=10**6, **options)


class Chance(forms.FloatField):
    def __init__(self, **options: Any) -> None:
        widget = forms.NumberInput({"step": "any", "placeholder": "0 to 1"})
        super().__init__(min_value=0.01, max_value=1, widget=widget, **options)


def _number(label: str, then: str = "") -> forms.NumberInput:
    return forms.NumberInput({"min": 1, "aria-label": label, "data-then": then})


def _unit() -> forms.Select:
    return forms.Select({"aria-label": "Unit"}, [(key, f"{name}s") for key, name in UNITS.items()])


class Period(forms.CharField):
    def __init__(self, **options: Any) -> None:
        widget = Parts(
            [_number("How long"), _unit()], "{}{}".format, lambda one: (one[:-1], one[-1])
        )
        super().__init__(widget=widget, **options)

    def to_python(self, value: Any) -> str | None:
        if value in self.empty_values:
            return None
        if not (found := PERIOD.fullmatch(str(value).strip())):
            raise ValidationError("Give whole minutes, hours or days, such as 10m, 2h or 1d.")
        return f"{found[1]}{found[2]}"


class Rate(forms.CharField):
    def __init__(self, things: str, **options: Any) -> None:
        widget = Parts(
            [_number(f"How many {things}", f"{things} in"), _number("How long"), _unit()],
            "{} in {}{}".format,
            lambda rate: (rate.partition(" in ")[0], rate.partition(" in ")[2][:-1], rate[-1]),
        )
        super().__init__(widget=widget, **options)
        self.things = things

    def to_python(self, value: Any) -> str | None:
        if value in self.empty_values:
            return None
        if not (found := _RATE.fullmatch(str(value).strip())):
            raise ValidationError("Give a count under 1,000 and a period, such as 3 in 30d.")
        return f"{found[1]} in {found[2]}{found[3]}"


class NamedChances(forms.Field):
    """The least chance for each of some names. A page sets one."""

    def __init__(self, **options: Any) -> None:
        super().__init__(**options)
        self.offer(())

    def offer(self, choices: Collection[tuple[str, str]]) -> None:
        self._names = [name for name, _ in choices]
        which = forms.Select({"aria-label": "Which", "data-then": "from"}, [("", "—"), *choices])
        chance = forms.NumberInput({"aria-label": "Chance", "step": "any", "placeholder": "0.5"})
        self.widget = Parts(
            [which, chance],
            lambda name, least: {name: least or 0.5},
            lambda least: next(iter(least.items())),
        )

    def to_python(self, value: Any) -> dict[str, float] | None:
        if value is None:
            return None
        if not isinstance(value, dict) or len(value) != 1 or not value.keys() <= set(self._names):
            names = ", ".join(self._names) or "there are none yet"
            raise ValidationError(f"Give one name with a chance, as in {{ spam = 0.8 }}: {names}.")
        return {name: Chance().clean(least) for name, least in value.items()}


class CategoryChances(NamedChances):
    def __init__(self, **options: Any) -> None:
        super().__init__(**options)
        self.offer([(name, name.replace("_", " ")) for name in CATEGORIES])


class RuleChances(NamedChances):
    """Its form offers the community's rules."""
