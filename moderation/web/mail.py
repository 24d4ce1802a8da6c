"""Say why a mail was not sent."""

import smtplib
import ssl
from collections.abc import Iterator
from contextlib import contextmanager

from django.conf import settings

# The server's own words may quote an address.
_CAUSES = {
    smtplib.SMTPAuthenticationError: "the mail server refused the site's name or password",
    smtplib.SMTPRecipientsRefused: "the mail server refused the address",
    smtplib.SMTPResponseException: "the mail server refused it",
    ssl.SSLCertVerificationError: "the mail server's certificate is not trusted",
    OSError: "the mail server could not be reached",
}


class MailFailed(Exception):
    def __init__(self, cause: str) -> None:
        super().__init__(f"The e-mail was not sent: {cause}.")


@contextmanager
def sending_mail() -> Iterator[None]:
    if not settings.CAN_SEND_EMAIL:
        raise MailFailed("the operator has not set EMAIL_URL")
    try:
        yield
    except OSError as error:
        causes = (cause for kind, cause in _CAUSES.items() if isinstance(error, kind))
        raise MailFailed(next(causes)) from None
