"""OpenAI's moderations call."""

import uuid
from typing import Any

from rest_framework.exceptions import ValidationError
from rest_framework.request import Request
from rest_framework.response import Response

from ml.scores import LIKELY, SELF_HARM, Result
from moderation.api.access import PlatformView
from moderation.api.errors import answer_error
from moderation.api.requests import TextsSerializer, validated
from moderation.scoring.damage import working_model

NOT_CHECKED = (
    "sexual/minors",
    "self-harm/instructions",
    "illicit",
    "illicit/violent",
    "violence/graphic",
)


class Moderations(PlatformView):
    is_scoring = True
    schema = None

    def post(self, request: Request) -> Response:
        sent = request.data.get("input") if isinstance(request.data, dict) else None
        texts = validated(TextsSerializer(data={"texts": _texts(sent)}))["texts"]
        model, threshold = working_model(self.community), self.community.review_threshold
        results = [_result(result, threshold) for result in model.cascade.score(texts)]
        name = f"flagdesk-{model.name}"
        return Response({"id": f"modr-{uuid.uuid4().hex}", "model": name, "results": results})

    def get_exception_handler(self) -> Any:
        return _answer_error


def _texts(sent: Any) -> list[str]:
    """Return the texts to score: one for each string, or one for a list of parts."""
    match sent:
        case str():
            return [sent]
        case [_, *_] if all(isinstance(item, str) for item in sent):
            return list(sent)
        case [_, *_] if all(map(_is_text_part, sent)):
            return ["\n".join(part["text"] for part in sent)]
    raise ValidationError("input must be text, or a list of texts. Images are not checked.")


def _is_text_part(part: Any) -> bool:
    return isinstance(part, dict) and part.get("type") == "text" and type(part.get("text")) is str


def _result(result: Result, threshold: float) -> dict[str, Any]:
    threat, hate = result.categories["threat"], result.categories["identity_hate"]
    scores = {
        "harassment": result.abuse,
        "harassment/threatening": min(result.abuse, threat),
        "hate": hate,
        "hate/threatening": min(hate, threat),
        "violence": threat,
        "sexual": result.categories["sexual"],
        **dict.fromkeys(["self-harm", "self-harm/intent"], result.categories[SELF_HARM]),
    }
    flagged = result.is_flagged(threshold)
    least = min(LIKELY, max(result.score, threshold))
    found = {name: flagged and score >= least for name, score in scores.items()}
    applied = ["text"] if result.checked else []
    return {
        "flagged": flagged,
        "categories": found | dict.fromkeys(NOT_CHECKED, False),
        "category_scores": scores | dict.fromkeys(NOT_CHECKED, 0.0),
        "category_applied_input_types": dict.fromkeys(scores, applied)
        | {name: [] for name in NOT_CHECKED},
    }


def _answer_error(error: Exception, context: dict[str, Any]) -> Response | None:
    if response := answer_error(error, context):
        code = {401: "invalid_api_key", 429: "rate_limit_exceeded"}.get(response.status_code)
        message = response.data["detail"].replace("texts", "input")
        about = {"message": message, "type": "invalid_request_error", "param": None, "code": code}
        response.data = {"error": about}
    return response
