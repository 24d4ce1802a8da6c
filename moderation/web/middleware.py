"""Show an action's refusal on the page that asked for it."""

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.utils.deprecation import MiddlewareMixin
from django.utils.http import url_has_allowed_host_and_scheme

from moderation.record.errors import Conflict, Refused


class ShowRefusals(MiddlewareMixin):
    def process_exception(self, request: HttpRequest, error: Exception) -> HttpResponse | None:
        if not isinstance(error, Conflict | Refused):
            return None
        messages.error(request, str(error))
        back = request.headers.get("Referer", "")
        return redirect(
            back if url_has_allowed_host_and_scheme(back, request.get_host()) else "home"
        )
