"""Error pages, in the visitor's language and with a way back."""

from collections.abc import Callable
from typing import Any

from django.http import HttpRequest, HttpResponse, JsonResponse
from django.template.loader import render_to_string
from django.utils import translation
from django.utils.translation import gettext_lazy as _

from moderation.web.access import previous_page
from moderation.web.public import language_of


def _error_page(status: int, title: Any, text: Any) -> Callable[..., HttpResponse]:
    def view(request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponse:
        context = {"title": title, "text": text, "previous": previous_page(request)}
        # Without the request, so that no session or database is needed.
        with translation.override(language_of(request)):
            return HttpResponse(render_to_string("error.html", context), status=status)

    return view


not_allowed = _error_page(403, _("Not allowed"), _("Your role does not include this page."))
expired_form = _error_page(
    403, _("Nothing was saved"), _("The page had expired. Go back, reload it and try again.")
)
not_found = _error_page(
    404, _("Not found"), _("There is nothing at this address, or the link is not valid.")
)
_went_wrong = _error_page(
    500, _("Something went wrong"), _("The fault is on our side, and has been logged.")
)


def server_error(request: HttpRequest) -> HttpResponse:
    if not request.path.startswith(("/api/", "/v1")):
        return _went_wrong(request)
    said = "The fault is on our side, and has been logged. It is safe to send this again."
    # `error` is where the clients of Perspective and OpenAI look.
    return JsonResponse({"detail": said, "error": {"code": 500, "message": said}}, status=500)
