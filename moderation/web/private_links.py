"""Links that only their holder can open: to a report's receipt, or a statement of reasons."""

from django.conf import settings
from django.core.signing import BadSignature, Signer
from django.urls import reverse


def private_link(page: str, id: int) -> str:
    """Return a link with a key that is signed for this page alone. No log holds its query."""
    return f"{settings.SITE_URL}{reverse(page)}?key={_signer(page).sign(str(id))}"


def id_in(page: str, key: str) -> int | None:
    try:
        return int(_signer(page).unsign(key))
    except BadSignature:
        return None


def _signer(page: str) -> Signer:
    return Signer(salt=f"private link to {page}", sep=".")
