"""The Perspective API: analyze, suggestscore and the discovery document."""

import hashlib
import re
from typing import Any

from django.conf import settings
from django.http import HttpRequest, JsonResponse
from rest_framework.negotiation import DefaultContentNegotiation
from rest_framework.request import Request
from rest_framework.response import Response

from ml.scores import LIKELY, Result
from ml.text.languages import ENOUGH_TO_GUESS, detect
from moderation.api.access import Bearer, PlatformView
from moderation.api.drop_ins.perspective_errors import Invalid, answer_as_google
from moderation.api.drop_ins.perspective_requests import ATTRIBUTES, Fields
from moderation.intake.incoming import Incoming
from moderation.labels.importing import import_labels
from moderation.models import Label, Origin
from moderation.scoring.damage import working_model

_SENTENCE = re.compile(r".+?(?:[.!?]+\s+|\n\s*|\Z)", re.DOTALL)


class KeyInTheUrl(Bearer):
    def authenticate(self, request: Request) -> Any:
        key = request.query_params.get("key") or request.headers.get("X-Goog-Api-Key")
        return self.authenticate_credentials(key) if key else super().authenticate(request)


class AlwaysJson(DefaultContentNegotiation):
    """Some clients send no Content-Type, or a wrong one."""

    def select_parser(self, request: Request, parsers: Any) -> Any:
        return parsers[0]

    def select_renderer(self, request: Request, renderers: Any, format_suffix: Any = None) -> Any:
        return renderers[0], renderers[0].media_type


class PerspectiveView(PlatformView):
    authentication_classes = [KeyInTheUrl]
    content_negotiation_class = AlwaysJson
    schema = None

    def get_exception_handler(self) -> Any:
        return answer_as_google


class Analyze(PerspectiveView):
    is_scoring = True

    def post(self, request: Request) -> Response:
        sent = Fields(request.data)
        text, thresholds, languages = sent.text(), sent.thresholds(), sent.languages()
        sentences = _SENTENCE.findall(text) if sent.get("spanAnnotations", bool) else [text]
        texts = list(dict.fromkeys([text, *sentences]))
        results = dict(zip(texts, working_model(self.community).cascade.score(texts), strict=True))
        whole, detected = results[text], [results[text].language or "en"]

        # Coral names its site's language, and takes an error as leave to skip moderation.
        if not languages and self._is_unread(text, whole):
            if not sent.get("dropUnsupportedAttributes", bool):
                raise _unsupported(next(iter(thresholds)), detected)
            thresholds = {}
        scores = {
            name: {
                "summaryScore": _score(whole, name),
                "spanScores": _spans(sentences, results, name, threshold),
            }
            for name, threshold in thresholds.items()
            if _score(whole, name)["value"] >= threshold
        }
        # The language that it was scored as. What the model cannot read, it takes for English.
        read_as = (languages or detected) if whole.checked else ["en"]
        about = {"languages": read_as, "detectedLanguages": detected}
        return Response({"attributeScores": scores, **about, **_token(sent)})

    def _is_unread(self, text: str, result: Result) -> bool:
        looks_fine = result.score < self.community.review_threshold
        return looks_fine and not result.checked and len(text) >= ENOUGH_TO_GUESS


class SuggestScore(PerspectiveView):
    is_suggesting = True

    def post(self, request: Request) -> Response:
        sent = Fields(request.data)
        text, suggested, languages = sent.text(), sent.suggested(), sent.languages()
        abusive = any(suggested.get(name, 0) >= LIKELY for name in ATTRIBUTES)
        answer = {"detectedLanguages": [detect(text) or "en"], "requestedLanguages": languages}
        answer |= _token(sent)
        # That a text is no threat, say, does not make it fine.
        if abusive or "TOXICITY" in suggested:
            id = f"suggested/{hashlib.sha256(text.encode()).hexdigest()[:20]}"
            rows = [(Incoming(id, text), abusive)]
            import_labels(self.community, rows, Label.Source.ANNOTATION, Origin.UPLOAD)
        return Response(answer)


def discovery(request: HttpRequest) -> JsonResponse:
    shapes = {"analyze": "AnalyzeComment", "suggestscore": "SuggestCommentScore"}
    methods = {
        name: {
            "id": f"commentanalyzer.comments.{name}",
            "path": f"v1alpha1/comments:{name}",
            "httpMethod": "POST",
            "parameters": {},
            "parameterOrder": [],
            "request": {"$ref": f"{shape}Request"},
            "response": {"$ref": f"{shape}Response"},
        }
        for name, shape in shapes.items()
    }
    names = [shape + end for shape in shapes.values() for end in ("Request", "Response")]
    return JsonResponse(
        {
            "kind": "discovery#restDescription",
            "name": "commentanalyzer",
            "version": "v1alpha1",
            "rootUrl": f"{settings.SITE_URL}/",
            "baseUrl": f"{settings.SITE_URL}/",
            "servicePath": "",
            "parameters": {"key": {"type": "string", "location": "query"}},
            "schemas": {name: {"id": name, "type": "object", "properties": {}} for name in names},
            "resources": {"comments": {"methods": methods}},
        }
    )


def _score(result: Result, attribute: str) -> dict[str, Any]:
    category = ATTRIBUTES[attribute]
    return {
        "value": result.categories[category] if category else result.abuse,
        "type": "PROBABILITY",
    }


def _spans(
    sentences: list[str], results: dict[str, Result], attribute: str, threshold: float
) -> list[dict[str, Any]]:
    """Return each sentence's score, with its offsets in UTF-16 units."""
    spans, begin = [], 0
    for sentence in sentences:
        end = begin + len(sentence.encode("utf-16-le")) // 2
        if (score := _score(results[sentence], attribute))["value"] >= threshold:
            spans.append({"begin": begin, "end": end, "score": score})
        begin = end
    return spans


def _token(sent: Fields) -> dict[str, Any]:
    return {"clientToken": token} if (token := sent.get("clientToken", str)) else {}


def _unsupported(attribute: str, detected: list[str]) -> Invalid:
    return Invalid(
        f"Attribute {attribute} does not support request languages: {detected[0]}",
        "LANGUAGE_NOT_SUPPORTED_BY_ATTRIBUTE",
        languageNotSupportedByAttributeError={
            "detectedLanguages": detected,
            "attribute": attribute,
        },
    )
