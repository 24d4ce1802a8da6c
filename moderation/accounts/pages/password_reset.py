"""Django's password reset, by e-mail."""

from typing import Any

from django.conf import settings
from django.contrib import messages
from django.contrib.auth import views
from django.core.cache import cache
from django.http import Http404, HttpResponse, HttpResponseBase
from django.shortcuts import redirect
from django.urls import reverse_lazy

from moderation.models.credential import digest

_SECONDS_BETWEEN_MAILS = 300


class AskForReset(views.PasswordResetView):
    template_name = "accounts/form.html"
    email_template_name = "accounts/reset_mail.txt"
    subject_template_name = "accounts/reset_subject.txt"
    success_url = reverse_lazy("sign-in")
    title = "Reset your password"

    def dispatch(self, *args: Any, **kwargs: Any) -> HttpResponseBase:
        if not settings.CAN_SEND_EMAIL:
            raise Http404
        self.extra_email_context = {"site_url": settings.SITE_URL}
        return super().dispatch(*args, **kwargs)

    def form_valid(self, form: Any) -> HttpResponse:
        messages.success(self.request, "If an account has that address, a link is on its way.")
        if cache.add(digest(form.cleaned_data["email"].lower()), True, _SECONDS_BETWEEN_MAILS):
            return super().form_valid(form)
        return redirect("sign-in")


class Reset(views.PasswordResetConfirmView):
    template_name = "accounts/form.html"
    success_url = reverse_lazy("sign-in")
