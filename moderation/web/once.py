"""Make a form act once, however often a double click or a reload sends it."""

import secrets
from datetime import timedelta
from typing import Any
from urllib.parse import urlsplit

from django.contrib import messages
from django.http import HttpResponse, HttpResponseBase
from django.shortcuts import redirect
from django.utils import timezone
from django.utils.crypto import salted_hmac
from django.utils.deprecation import MiddlewareMixin

from moderation.models.submission import Submission
from moderation.record.locks import writing
from moderation.web.access import back

FIELD = "once"
_REMEMBERED = timedelta(days=1)


def new_token() -> str:
    return secrets.token_hex(12)


class ActOnce(MiddlewareMixin):
    """Answers a repeat with the page that the first led to.

    A form that acts ends in a redirect. Any other answer means that it may be sent again.
    """

    def process_view(self, request: Any, view: Any, *_: Any) -> HttpResponse | None:
        if getattr(view, "csrf_exempt", False) or not request.POST.get(FIELD):
            return None
        if not request.user.is_authenticated:
            return None
        sent = ascii((request.get_full_path(), sorted(request.POST.lists())))
        digest = salted_hmac("submission", sent, algorithm="sha256").hexdigest()
        with writing(0):
            submission, is_new = Submission.objects.get_or_create(digest=digest)
        if is_new:
            request.submission = Submission.objects.filter(pk=digest)
            return None
        messages.info(request, "That form had been sent already, so nothing more was done.")
        came_from = urlsplit(request.headers.get("Referer", "")).path
        return (
            back(request)
            if submission.location in ("", came_from)
            else redirect(submission.location)
        )

    def process_exception(self, request: Any, error: Exception) -> None:
        request.has_failed = True

    def process_response(self, request: Any, response: HttpResponseBase) -> HttpResponseBase:
        if hasattr(request, "submission"):
            with writing(0):
                if "Location" in response and not hasattr(request, "has_failed"):
                    # Without the query, which may hold a person's id.
                    request.submission.update(location=urlsplit(response["Location"]).path)
                else:
                    request.submission.delete()
        return response


def forget_old_submissions() -> None:
    with writing(0, bulk=True):
        Submission.objects.filter(created_at__lt=timezone.now() - _REMEMBERED).delete()
