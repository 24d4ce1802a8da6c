"""A page of the list view."""

from dataclasses import dataclass

from django.db.models import Count, Exists, OuterRef, Q

from annotate.desk.filters import Filters
from moderation.cases.queue import open_cases, shown_to
from moderation.models import Case, Comment, Member
from moderation.reports.reporters import report_counts

PAGE = 30


@dataclass(frozen=True)
class Row:
    # None for an appeal against a sanction.
    comment: Comment | None
    case: Case | None
    reports: int
    # The waiting cases in its wave, its own included, where the row stands for them all.
    copies: int


def list_page(member: Member, filters: Filters, after: int) -> tuple[list[Row], int | None]:
    """Return the rows, and the `after` of the next page if there is one."""
    by_rank = filters.waiting_only
    found = (_worst_first if by_rank else _newest_first)(member, filters, after)
    ids = [comment_id for _, comment_id in found[:PAGE] if comment_id]
    related = Comment.objects.select_related(
        "current", "score", "author", "case__claimed_by", "case__team", "decision__by"
    )
    comments, reports = related.in_bulk(ids), report_counts(ids)
    waves = [comment.wave for comment in comments.values() if comment.wave and by_rank]
    copies = dict(
        Case.objects.filter(wave__in=waves, closed_at=None)
        .values_list("wave")
        .annotate(Count("pk"))
    )
    appealed = Case.objects.select_related("sanction__author", "sanction__appeal", "claimed_by")
    appeals = appealed.in_bulk([case_id for case_id, comment_id in found[:PAGE] if not comment_id])
    rows = [
        Row(comment, comment.open_case, reports[id], copies.get(comment.wave, 1))
        if (comment := comments.get(id))
        else Row(None, appeals[key], 0, 1)
        for key, id in found[:PAGE]
    ]
    return rows, found[PAGE - 1][0] if len(found) > PAGE else None


def _worst_first(member: Member, filters: Filters, after: int) -> list[tuple[int, int]]:
    community = member.community
    condition = filters.cases(community) & shown_to(member)
    ahead_in_its_wave = Case.objects.filter(
        Q(queue_rank__lt=OuterRef("queue_rank")) | Q(pk__lt=OuterRef("pk")),
        condition,
        queue_rank__lte=OuterRef("queue_rank"),
        wave=OuterRef("wave"),
        closed_at=None,
    )
    cases = open_cases(community).filter(condition, ~Exists(ahead_in_its_wave))
    if after and (last := community.cases.filter(pk=after).first()):
        cases = cases.filter(
            Q(queue_rank__gt=last.queue_rank) | Q(pk__gt=last.pk), queue_rank__gte=last.queue_rank
        )
    return list(cases.order_by("queue_rank", "pk").values_list("pk", "comment")[: PAGE + 1])


def _newest_first(member: Member, filters: Filters, after: int) -> list[tuple[int, int]]:
    comments = filters.comments(member.community)
    if after:
        comments = comments.filter(pk__lt=after)
    return [(id, id) for id in comments.values_list("pk", flat=True)[: PAGE + 1]]
