from typing import Any

from django.conf import settings
from django.urls import path, register_converter
from django.urls.converters import PathConverter
from django.utils.csp import CSP
from django.views.decorators.csp import csp_override
from drf_spectacular.views import SpectacularJSONAPIView, SpectacularSwaggerSplitView

from moderation.api import moderator, platform, sanctions
from moderation.record.text import storable


class PlatformId(PathConverter):
    """Any text, slashes and line breaks included."""

    regex = r"[\s\S]+"

    def to_python(self, value: str) -> str:
        return storable(value)


register_converter(PlatformId, "platform_id")

# Swagger UI has inline styles, but no inline script.
_SWAGGER_POLICY: dict[str, Any] = settings.SECURE_CSP | {
    "style-src": [CSP.SELF, CSP.UNSAFE_INLINE],
}

urlpatterns = [
    path("comments", platform.Comments.as_view()),
    path("comments/<platform_id:id>", platform.OneComment.as_view()),
    path("authors/<platform_id:id>", platform.OneAuthor.as_view()),
    path("reports", platform.Reports.as_view()),
    path("reports/<int:id>", platform.OneReport.as_view()),
    path("score", platform.Scores.as_view()),
    path("events", platform.Events.as_view()),
    path("queue/next", moderator.NextCase.as_view()),
    path("cases", moderator.Cases.as_view()),
    path("sanctions", sanctions.Sanctions.as_view()),
    path("sanctions/<int:id>", sanctions.OneSanction.as_view()),
    path("cases/<int:id>/decision", moderator.CaseDecision.as_view()),
    path("schema", SpectacularJSONAPIView.as_view(), name="schema"),
    path(
        "docs",
        csp_override(_SWAGGER_POLICY)(SpectacularSwaggerSplitView.as_view()),
        name="api-docs",
    ),
]
