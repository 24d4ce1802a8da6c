"""Links that only their holder can open: to a report's receipt, or a statement of reasons."""

from django.conf import settings
from django.core.signing import BadSignature, Signer
from django.urls import reverse


def private_link(page: str, id: int) -> str:
    """The key is signed for this page alone, and is in the query, which no log holds."""
    return f"{settings.SITE_URL}{reverse(page)}?key={_signer(page).sign(str(id))}"


def id_in(page: str, key: str) -> int | None:
    try:
        return int(_signer(page).unsign(key))
    except BadSignature:
        return None


def _signer(page: str) -> Signer:
    return Signer(salt=f"private link to {page}", sep=".")
