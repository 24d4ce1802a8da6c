"""Where Flagdesk differs from django-allauth's defaults."""

from typing import Any

from allauth.account.adapter import DefaultAccountAdapter
from allauth.core.exceptions import ImmediateHttpResponse
from allauth.socialaccount.adapter import DefaultSocialAccountAdapter
from django.conf import settings
from django.contrib import messages
from django.http import HttpRequest
from django.shortcuts import redirect
from django.urls import reverse

from moderation.accounts.users import find_user, folded, set_password
from moderation.models import User
from moderation.record.errors import Refused
from moderation.web.mail import MailFailed, sending_mail

# Being signed in or out shows by itself.
_UNSAID = ("account/messages/logged_in.txt", "account/messages/logged_out.txt")


class AccountAdapter(DefaultAccountAdapter):  # type: ignore[misc]
    error_messages = DefaultAccountAdapter.error_messages | {
        "too_many_login_attempts": "There have been too many wrong tries. Wait 15 minutes.",
        "username_password_mismatch": "That name and password do not go together.",
    }

    def is_open_for_signup(self, request: HttpRequest) -> bool:
        return False

    def authenticate(self, request: HttpRequest, **credentials: Any) -> Any:
        if user := find_user(credentials.get("username", "")):
            credentials["username"] = user.username
        return super().authenticate(request, **credentials)

    def pre_authenticate(self, request: HttpRequest, **credentials: Any) -> None:
        # Tries count by name and address together, so that a stranger cannot lock anyone out.
        name = f"{folded(credentials.get('username', ''))} {self.get_client_ip(request)}"
        super().pre_authenticate(request, username=name)

    def is_reauthentication_required(self, **kwargs: Any) -> bool:
        # Someone who has only single sign-on has nothing that could be asked for.
        return bool(self.get_reauthentication_methods(self.request.user))

    def set_password(self, user: User, password: str) -> None:
        set_password(user, password)

    def get_password_change_redirect_url(self, request: HttpRequest) -> str:
        return reverse("account")

    def get_reset_password_from_key_url(self, key: str) -> str:
        path = reverse("account_reset_password_from_key", args=key.split("-", 1))
        return settings.SITE_URL + path

    def send_mail(self, *args: Any, **kwargs: Any) -> None:
        try:
            with sending_mail():
                super().send_mail(*args, **kwargs)
        except MailFailed as error:
            raise Refused(f"{error} Try again later, or ask an admin.") from None

    def add_message(
        self, request: HttpRequest, level: int, message_template: str = "", *args: Any, **more: Any
    ) -> None:
        if message_template not in _UNSAID:
            super().add_message(request, level, message_template, *args, **more)


class SingleSignOnAdapter(DefaultSocialAccountAdapter):  # type: ignore[misc]
    """An identity signs in to the account that connected it, and never goes by name or address."""

    def pre_social_login(self, request: HttpRequest, sociallogin: Any) -> None:
        if not sociallogin.is_existing and sociallogin.state.get("process") != "connect":
            raise _refusal(
                request,
                f"No account here is connected to that {settings.OIDC_NAME} identity. Sign in "
                "with an admin's link or your password, and connect it on your account page.",
            )

    def on_authentication_error(self, request: HttpRequest, *args: Any, **kwargs: Any) -> None:
        raise _refusal(request, f"Signing in with {settings.OIDC_NAME} failed, or was cancelled.")

    def get_connect_redirect_url(self, request: HttpRequest, socialaccount: Any) -> str:
        return reverse("account")


def _refusal(request: HttpRequest, message: str) -> ImmediateHttpResponse:
    messages.error(request, message)
    page = "account" if request.user.is_authenticated else "account_login"
    return ImmediateHttpResponse(redirect(page))
