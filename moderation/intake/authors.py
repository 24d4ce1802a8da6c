"""Community users are known by the platform's ids, and stored as they turn up."""

from collections.abc import Mapping, Sequence, Set
from typing import Any

from django.utils.crypto import salted_hmac

from moderation.models import Author, Community
from moderation.record.rows import insert, upsert


def author_ids(community: Community, external_ids: Set[str]) -> dict[str, int]:
    """Call this inside a change."""
    if not external_ids:
        return {}
    known = community.authors.filter(external_id__in=external_ids)
    ids = dict(known.values_list("external_id", "id"))
    new = [
        Author(community_id=community.pk, external_id=name) for name in external_ids - ids.keys()
    ]
    return ids | {author.external_id: author.pk for author in insert(new)}


def update_profiles(told: Sequence[tuple[int, Mapping[str, Any]]]) -> None:
    """Call this inside a change. A field that is left out keeps its value."""
    authors, changed = Author.objects.in_bulk({id for id, _ in told}), {}
    for id, fields in told:
        author = authors[id]
        if (
            profile := {**(author.profile or {}), **fields}
        ) != author.profile and not author.erased:
            author.profile, changed[id] = profile, author
    upsert(list(changed.values()), ["profile"])


def pseudonym(community: Community, name: str) -> str:
    """Return a stand-in that is the same each time and does not give the name away."""
    return salted_hmac(f"pseudonym {community.pk}", name, algorithm="sha256").hexdigest()[:16]
