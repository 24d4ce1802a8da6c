"""django-allauth's forms, where they need to be stricter."""

from allauth.account import forms as account
from allauth.mfa.base.forms import BaseAuthenticateForm
from allauth.mfa.models import Authenticator


class ResetPasswordForm(account.ResetPasswordForm):  # type: ignore[misc]
    def clean_email(self) -> str:
        address: str = super().clean_email()
        # Or a mailbox would let back in someone whom single sign-on has shut out.
        self.users = [user for user in self.users if user.has_usable_password()]  # type: ignore[has-type]
        return address


class TurnOffTwoFactorForm(BaseAuthenticateForm):  # type: ignore[misc]
    """Takes a code, however recently they signed in."""

    def __init__(self, *args: object, authenticator: Authenticator, **kwargs: object) -> None:
        super().__init__(*args, user=authenticator.user, **kwargs)
