"""A second factor at sign-in: a code from an authenticator app."""

from base64 import b32encode
from typing import Any

import segno
from django import forms
from django.conf import settings
from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.contrib.auth.forms import AuthenticationForm
from django.contrib.auth.views import LoginView
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.cache import never_cache
from django_otp import match_token, user_has_device
from django_otp.plugins.otp_totp.models import TOTPDevice

from moderation.pages.access import signed_in
from moderation.pages.account import CAME_BY_LINK


def _code(**more: Any) -> forms.CharField:
    widget = forms.TextInput({"autocomplete": "one-time-code", "inputmode": "numeric"})
    return forms.CharField(max_length=10, widget=widget, **more)


class SignInForm(AuthenticationForm):
    code = _code(required=False, label="Code from your app, if you have set one up")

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
    template_name = "account/sign_in.html"
    authentication_form = SignInForm
    extra_context = {"can_reset": settings.CAN_SEND_EMAIL}


class CodeForm(forms.Form):
    code = _code(label="The code that your app shows")


@login_required
@never_cache
def two_factor(request: HttpRequest) -> HttpResponse:
    """A right code turns it on, or off."""
    user = signed_in(request)
    device = TOTPDevice.objects.filter(user=user).first() or TOTPDevice.objects.create(
        user=user, confirmed=False
    )
    form = CodeForm(request.POST or None)
    # A sign-in link is the way back in for someone who has lost their phone.
    needs_no_code = device.confirmed and request.session.get(CAME_BY_LINK)
    if request.method == "POST" and (
        needs_no_code or (form.is_valid() and device.verify_token(form.cleaned_data["code"]))
    ):
        if device.confirmed:
            TOTPDevice.objects.filter(user=user).delete()
        else:
            TOTPDevice.objects.filter(pk=device.pk).update(confirmed=True)
        messages.success(request, f"Two-factor sign-in is {'off' if device.confirmed else 'on'}.")
        return redirect("account")
    if form.is_valid():
        form.add_error("code", "That is not the current code.")
    context: dict[str, object] = {
        "form": None if needs_no_code else form,
        "is_on": device.confirmed,
    }
    if not device.confirmed:
        qr_code = segno.make(device.config_url).svg_inline(scale=4, light="white", title="QR code")
        context |= {"qr_code": qr_code, "key": b32encode(device.bin_key).decode()}
    return render(request, "account/two_factor.html", context)
