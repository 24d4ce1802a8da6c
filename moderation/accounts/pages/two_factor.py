"""Turn two-factor sign-in on or off."""

from base64 import b32encode

import segno
from django import forms
from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.cache import never_cache
from django_otp.plugins.otp_totp.models import TOTPDevice

from moderation.accounts.pages.sign_in import CAME_BY_LINK, code_field
from moderation.web.access import signed_in


class CodeForm(forms.Form):
    code = code_field(label="The code that your app shows")


@login_required
@never_cache
def two_factor(request: HttpRequest) -> HttpResponse:
    """Turn two-factor sign-in on or off, given a right code."""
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
    return render(request, "accounts/two_factor.html", context)
