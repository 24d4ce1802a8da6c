"""Signing in, by password and code or by link."""

from typing import Any

from django import forms
from django.conf import settings
from django.contrib import messages
from django.contrib.auth import login
from django.contrib.auth.forms import AuthenticationForm
from django.contrib.auth.views import LoginView
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.cache import never_cache
from django_otp import match_token, user_has_device

from moderation.accounts.sign_in_links import use_sign_in_link

CAME_BY_LINK = "came_by_link"


@never_cache
def sign_in_link(request: HttpRequest, secret: str) -> HttpResponse:
    # Only a POST spends the link, so that a chat's preview of it does not.
    if request.method != "POST":
        return render(request, "accounts/link.html")
    if not (user := use_sign_in_link(secret)):
        messages.error(request, "That link has been used or has expired. Ask for a new one.")
        return redirect("home" if request.user.is_authenticated else "sign-in")
    login(request, user, backend="django.contrib.auth.backends.ModelBackend")
    request.session[CAME_BY_LINK] = True
    return redirect("home")


def code_field(**more: Any) -> forms.CharField:
    widget = forms.TextInput({"autocomplete": "one-time-code", "inputmode": "numeric"})
    return forms.CharField(max_length=10, widget=widget, **more)


class SignInForm(AuthenticationForm):
    code = code_field(required=False, label="Code from your app, if you have set one up")

    def clean(self) -> dict[str, object]:
        sent = super().clean()
        user = self.get_user()
        if (
            user
            and user_has_device(user)
            and not (sent.get("code") and match_token(user, sent["code"]))
        ):
            raise forms.ValidationError("Give the current code from your authenticator app too.")
        return sent


class SignIn(LoginView):
    template_name = "accounts/sign_in.html"
    authentication_form = SignInForm
    extra_context = {"can_reset": settings.CAN_SEND_EMAIL}
