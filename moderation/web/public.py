"""What the pages for community users share. They need no account, cookie or script."""

from collections.abc import Callable
from functools import wraps
from typing import Any

from django import forms
from django.conf import settings
from django.db.models import Model, QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404
from django.utils import translation
from django.views.decorators.cache import never_cache
from django.views.decorators.csrf import csrf_exempt

from moderation.models.case import NOTE_LENGTH
from moderation.web.forms import Paragraphs
from moderation.web.private_links import id_in

View = Callable[..., HttpResponse]


def public_page(view: View) -> View:
    # No cookie is read, so there is no session to ride on.
    @csrf_exempt
    @never_cache
    @wraps(view)
    def translated(request: HttpRequest, **kwargs: Any) -> HttpResponse:
        with translation.override(language_of(request)):
            response = view(request, **kwargs)
        response["Referrer-Policy"] = "no-referrer"
        return response

    return translated


def language_of(request: HttpRequest) -> str:
    asked = request.GET.get("lang", "")
    return (
        asked
        if asked in dict(settings.LANGUAGES)
        else translation.get_language_from_request(request)
    )


def linked[Row: Model](request: HttpRequest, page: str, rows: QuerySet[Row]) -> Row:
    """Return the row that the request's private link names."""
    return get_object_or_404(rows, pk=id_in(page, request.GET.get("key", "")))


def text_box(label: Any, length: int = NOTE_LENGTH, **more: Any) -> forms.CharField:
    widget = forms.Textarea({"rows": 3, "dir": "auto"})
    return Paragraphs(label=label, max_length=length, widget=widget, **more)
