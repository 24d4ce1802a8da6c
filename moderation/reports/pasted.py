"""Links and texts that visitors paste into the public form."""

import hashlib
from urllib.parse import urlsplit

from ml.text.duplicates import wording
from moderation.intake.incoming import Incoming
from moderation.models import Author, Community, Origin, Revision

# Sharing a link adds parameters that begin so.
_TRACKING = ("utm_", "fbclid=", "gclid=", "mc_cid=", "mc_eid=")
# A shorter text may be anyone's.
_WORDS_IN_A_COPY = 4


def unverified(link: str, text: str) -> Incoming:
    """Make a pasted text a comment of its own, so that it can never change a stored one."""
    digest = hashlib.sha256(ascii((link, text)).encode()).hexdigest()[:20]
    return Incoming(f"unverified/{digest}", text, url=link)


def stored_comment(community: Community, named: str) -> str | None:
    """Return the id of the platform's comment that has this id or link, if its text is stored."""
    stored = community.comments.filter(current__state=Revision.State.STORED).exclude(
        current__origin__in=[Origin.UNVERIFIED, Origin.UPLOAD]
    )
    ids = stored.values_list("external_id", flat=True)
    at_that_link = Revision.objects.filter(url__in=[named, _without_tracking(named)]).exclude(
        url=""
    )
    return ids.filter(external_id=named).first() or ids.filter(current__in=at_that_link).first()


def pasted_copies(person: Author) -> set[int]:
    """Return the ids of the pasted comments that link to or quote something the person wrote."""
    pasted = person.community.comments.filter(is_unverified=True, erased=False)
    rows = pasted.values_list("pk", "current__url", "current__text")
    if not (copies := [(id, _without_tracking(url), _words(text)) for id, url, text in rows]):
        return set()
    found = set()
    written = Revision.objects.filter(comment__author=person, state=Revision.State.STORED)
    for url, text in written.values_list("url", "text").iterator():
        link, words = _without_tracking(url), _words(text)
        found |= {id for id, url, copy in copies if url == link or _overlap(words, copy)}
    return found


def _without_tracking(link: str) -> str:
    try:
        parts = urlsplit(link)
    except ValueError:
        return link
    kept = [pair for pair in parts.query.split("&") if not pair.startswith(_TRACKING)]
    return parts._replace(query="&".join(kept)).geturl()


def _words(text: str) -> str:
    return f" {' '.join(wording(text))} "


def _overlap(one: str, other: str) -> bool:
    shorter, longer = sorted((one, other), key=len)
    return shorter.count(" ") > _WORDS_IN_A_COPY and shorter in longer
