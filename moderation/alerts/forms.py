"""The part of a form that says where alerts go."""

from django import forms
from django.conf import settings
from django.contrib import messages
from django.http import HttpRequest

from moderation.alerts.send import send_alert
from moderation.models import Community, Team

CHANNELS = ["alert_email", "alert_webhook"]


class ChannelsForm(forms.ModelForm):
    def clean_alert_email(self) -> str:
        address: str = self.cleaned_data["alert_email"]
        if address and not settings.CAN_SEND_EMAIL:
            raise forms.ValidationError("The site's operator has not set up e-mail (EMAIL_URL).")
        return address


def after_saving(request: HttpRequest, saved: Community | Team) -> None:
    """Send a test to the channels as they are now, if it was asked for or the last alert failed."""
    saved.refresh_from_db()
    if "test" not in request.POST and not saved.alert_error:
        return
    if send_alert(saved, "This is a test alert.") and not saved.alert_error:
        messages.success(request, "Sent a test alert.")
    elif "test" in request.POST:
        messages.error(request, saved.alert_error or "There is nowhere to send a test to.")
