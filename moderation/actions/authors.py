"""Community users are known by the platform's ids, and stored as they turn up."""

from collections.abc import Set

from django.utils.crypto import salted_hmac

from moderation.models import Author, Community


def author_ids(community: Community, external_ids: Set[str]) -> dict[str, int]:
    """Call this inside a change."""
    if not external_ids:
        return {}
    known = community.authors.filter(external_id__in=external_ids)
    ids = dict(known.values_list("external_id", "id"))
    new = [Author(community=community, external_id=name) for name in external_ids - ids.keys()]
    return ids | {author.external_id: author.pk for author in Author.objects.bulk_create(new)}


def pseudonym(community: Community, name: str) -> str:
    """Return a stand-in that is the same each time and does not give the name away."""
    return salted_hmac(f"pseudonym {community.pk}", name, algorithm="sha256").hexdigest()[:16]
