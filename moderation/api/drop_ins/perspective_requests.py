"""Read a Perspective request, whose fields may be in camelCase or in snake_case."""

import re
from typing import Any

from moderation.api.drop_ins.perspective_errors import Invalid
from moderation.record.text import storable

MOST_BYTES = 20_480
# Each attribute's category. TOXICITY is the score, as far as that is about abuse.
ATTRIBUTES = {
    "TOXICITY": None,
    "SEVERE_TOXICITY": "severe",
    "IDENTITY_ATTACK": "identity_hate",
    "INSULT": "insult",
    "PROFANITY": "obscene",
    "THREAT": "threat",
    "SEXUALLY_EXPLICIT": "sexual",
    "SPAM": "spam",
}


class Fields:
    def __init__(self, data: Any) -> None:
        if not isinstance(data, dict | None):
            raise Invalid("Invalid JSON payload received. Expected an object.")
        self._data = data or {}

    def get(self, name: str, kind: Any, default: Any = None) -> Any:
        snake_case = re.sub("[A-Z]", lambda capital: f"_{capital[0].lower()}", name)
        value = self._data.get(name, self._data.get(snake_case))
        if not isinstance(value, kind | None):
            raise Invalid(f"Invalid value at '{snake_case}'")
        return default if value is None else value

    def part(self, name: str) -> Fields:
        return Fields(self.get(name, dict))

    def text(self) -> str:
        comment = self.part("comment")
        if (kind := comment.get("type", str | int, 0)) in ("HTML", 2):
            raise Invalid("Currently, only 'PLAIN_TEXT' comments are supported")
        if kind not in ("TEXT_TYPE_UNSPECIFIED", "PLAIN_TEXT", 0, 1):
            raise Invalid("Unknown text type")
        if not (text := storable(comment.get("text", str, ""))):
            raise Invalid("Comment must be non-empty.", "COMMENT_EMPTY")
        if (size := len(text.encode())) > MOST_BYTES:
            raise Invalid(
                f"Comment text was too many bytes. Value ({size}) exceeded limit ({MOST_BYTES}).",
                "COMMENT_TOO_LONG",
            )
        return text

    def languages(self) -> list[str]:
        languages: list[str] = self.get("languages", list, [])
        if not all(isinstance(language, str) for language in languages):
            raise Invalid("Invalid value at 'languages'")
        return languages

    def thresholds(self) -> dict[str, float]:
        """Return each requested attribute, with the score below which it is left out."""
        if not (requested := self.get("requestedAttributes", dict)):
            raise Invalid("Missing requested_attributes", "NO_REQUESTED_ATTRIBUTES")
        found = {}
        for name, given in requested.items():
            if name in ATTRIBUTES:
                found[name] = _threshold(name, Fields(given))
            elif not self.get("dropUnsupportedAttributes", bool):
                raise Invalid(f"Unknown requested attribute: {name}")
        return found

    def suggested(self) -> dict[str, float]:
        if not (scores := self.get("attributeScores", dict)):
            raise Invalid("Missing attribute_scores")
        # Protocol buffers leave out a value of zero.
        values = {
            name: Fields(given).part("summaryScore").get("value", float | int, 0)
            for name, given in scores.items()
            if Fields(given).get("summaryScore", dict) is not None
        }
        if not all(0 <= value <= 1 for value in values.values()):
            raise Invalid("A score must be from 0 to 1")
        return values


def _threshold(name: str, given: Fields) -> float:
    kind = given.get("scoreType", str | int, 0)
    if kind not in ("SCORE_TYPE_UNSPECIFIED", "PROBABILITY", 0, 1):
        raise Invalid(f"Requested score type {kind} is not supported by attribute {name}")
    threshold: float = given.get("scoreThreshold", float | int, 0)
    return threshold
