"""Read new comments' ties to other authors, and notice when many turn on one."""

from collections.abc import Iterator
from datetime import timedelta
from typing import Any

from django.db.models import Count, F, Q, QuerySet
from django.utils import timezone

from annotate.models import Network, Tie
from ml.authors.traits import LINK
from moderation.alerts.notices import raise_notice
from moderation.models import Comment, Community, Notice
from moderation.models.origin import MAY_PROFILE
from moderation.record.change import CHUNK, changing
from moderation.record.locks import writing
from moderation.record.text import text_key

PILE_ON = 5
PILE_ON_WINDOW = timedelta(hours=1)
_BATCH_SIZE = 5 * CHUNK
_MAX_LINKS_PER_COMMENT = 5


def follow_comments() -> None:
    """Store the ties in each community's new comments, and raise notices of pile-ons."""
    for community in Community.objects.all():
        # A limited number of batches, so that other chores get their turn.
        for _ in range(20):
            if not _read_ties(community):
                break
        _notice_pile_ons(community)


def _read_ties(community: Community) -> bool:
    cursor = Network.objects.get_or_create(community=community)[0].cursor
    new = community.comments.filter(pk__gt=cursor).order_by("pk")
    fields = (
        "pk",
        "author",
        "created_at",
        "parent",
        "current__origin",
        "current__text",
        "current__facts",
    )
    if not (rows := list(new.values_list(*fields, named=True)[:_BATCH_SIZE])):
        return False
    ties = list(
        _ties(community, [r for r in rows if r.author and r.current__origin in MAY_PROFILE])
    )
    with writing(community.pk, bulk=True):
        if Network.objects.filter(community=community, cursor=cursor).update(cursor=rows[-1].pk):
            # Some may have been erased, or have expired, meanwhile.
            people = community.authors.filter(erased=False, pk__in={t.target_id for t in ties})
            comments = Comment.objects.filter(erased=False, pk__in={t.comment_id for t in ties})
            targets, left = (set(some.values_list("pk", flat=True)) for some in (people, comments))
            Tie.objects.bulk_create(
                t for t in ties if t.target_id in targets and t.comment_id in left
            )
    return True


def _ties(community: Community, rows: list[Any]) -> Iterator[Tie]:
    named = {row.pk: {"reply": row.parent, **(row.current__facts or {})} for row in rows}
    kinds = (Tie.Kind.REPLY, Tie.Kind.QUOTE, Tie.Kind.REPOST)
    ids = {facts.get(kind) for facts in named.values() for kind in kinds} - {None, ""}
    authors = dict(
        community.comments.filter(external_id__in=ids).values_list("external_id", "author")
    )
    links = {
        row.pk: {
            text_key(community.pk, link)
            for link in LINK.findall(row.current__text)[:_MAX_LINKS_PER_COMMENT]
        }
        for row in rows
    }
    shared = Tie.objects.filter(link__in=set().union(*links.values()), source=F("target"))
    firsts = dict(shared.values_list("link", "target"))

    for row in rows:
        facts = named[row.pk]
        found: list[tuple[str, Any, int | None]]
        found = [(kind, authors.get(facts.get(kind, "")), None) for kind in kinds]
        found += [(Tie.Kind.MENTION, target, None) for target in facts.get("mentions", [])]
        found = [tie for tie in found if tie[1] not in (None, row.author)]
        # The first to share a link is tied to themselves, which is how the next finds them.
        found += [
            (Tie.Kind.LINK, firsts.setdefault(key, row.author), key)
            for key in links[row.pk]
            if firsts.get(key) != row.author
        ]
        for kind, target, link in found:
            about = {"kind": kind, "target_id": target, "link": link, "created_at": row.created_at}
            yield Tie(community=community, comment_id=row.pk, source_id=row.author, **about)


def hostile_ties(community: Community) -> QuerySet[Tie]:
    flagged = Q(comment__score__value__gte=community.review_threshold) | Q(
        comment__status="removed"
    )
    return community.ties.filter(flagged, kind__in=Tie.ADDRESSED)


def _notice_pile_ons(community: Community) -> None:
    since = timezone.now() - PILE_ON_WINDOW
    recent = (
        hostile_ties(community)
        .filter(created_at__gt=since, comment__is_live=True)
        .values_list("target")
    )
    for target, count in recent.annotate(n=Count("source", distinct=True)).filter(n__gte=PILE_ON):
        known = community.notices.filter(
            kind=Notice.Kind.PILE_ON, author=target, updated_at__gt=since
        )
        if (more := count - max(known.values_list("count", flat=True), default=0)) > 0:
            with changing(community) as change:
                raise_notice(change, Notice.Kind.PILE_ON, add=more, author_id=target)
