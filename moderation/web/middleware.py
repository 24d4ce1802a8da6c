"""Show an action's refusal on the page that asked for it."""

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.utils.deprecation import MiddlewareMixin

from moderation.record.errors import Conflict, Refused
from moderation.web.access import back


class ShowRefusals(MiddlewareMixin):
    def process_exception(self, request: HttpRequest, error: Exception) -> HttpResponse | None:
        if not isinstance(error, Conflict | Refused):
            return None
        messages.error(request, str(error))
        return back(request)
