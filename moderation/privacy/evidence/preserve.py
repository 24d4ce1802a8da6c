"""Preserve a comment as evidence, and say who may read it."""

from datetime import datetime, timedelta

from django.db.models import QuerySet

from moderation.cases.queue import is_meant_for
from moderation.cases.rank import route
from moderation.models import Comment, Community, Evidence, Member, Revision, User
from moderation.privacy.blank import blank, untrain
from moderation.privacy.evidence.case_file import case_file
from moderation.record.admin_log import ITSELF, Area, log, log_change
from moderation.record.change import Change, changing
from moderation.record.errors import Conflict
from moderation.record.locks import writing
from moderation.record.text import text_key

USUAL_TIME = timedelta(days=90)
URGENT = "It had an open, urgent case when an erasure was asked for."


def mark_as_evidence(
    member: Member, comment_id: int, version: int, reason: str, until: datetime
) -> Evidence:
    """Preserve and seal the comment, at the version that the admin saw."""
    with changing(member.community) as change:
        comment = change.comment(comment_id)
        if comment.version != version or not comment.revision.has_text:
            raise Conflict("The comment has changed. Look at it again.", cause="changed")
        made = preserve(change, comment, reason, until, member.user)
        seal(change, comment)
        return made


def preserve(
    change: Change,
    comment: Comment,
    reason: str = URGENT,
    until: datetime | None = None,
    by: User | None = None,
) -> Evidence:
    """Copy the comment and its context to where no erasure reaches."""
    file, people = case_file(comment, change.now)
    made = change.community.evidence.create(
        comment=comment,
        case_file=file,
        people=sorted(people),
        reason=reason,
        by=by,
        created_at=change.now,
        until=until or change.now + USUAL_TIME,
    )
    action = f"Preserved comment no. {comment.pk} as evidence no. {made.pk}"
    log(change.community, by or ITSELF, Area.EVIDENCE, action, after={"until": made.until})
    return made


def seal(change: Change, comment: Comment) -> None:
    """Take a preserved comment's text out of the record. Its case stays, for those who may read."""
    comment.sealed_key = text_key(comment.community_id, comment.revision.text)
    if case := comment.open_case:
        case.marked_urgent = case.urgent_since is not None
        case.wave = None
        change.save(case)
        if not case.is_routed:
            route(change, case, None)
    texts = comment.revisions.filter(state=Revision.State.STORED)
    untrain(change, texts)
    blank(change, texts, Revision.State.SEALED)


def change_end(member: Member, evidence: Evidence, until: datetime) -> None:
    with writing(member.community_id):
        # From now on it is the admin's, and no longer ends early with a Keep.
        Evidence.objects.filter(pk=evidence.pk).update(until=until, by=evidence.by or member.user)
        action, before = f"Changed evidence no. {evidence.pk}", {"until": evidence.until}
        log_change(member.community, member.user, Area.EVIDENCE, action, before, {"until": until})


def readable_evidence(member: Member, comment: Comment) -> QuerySet[Evidence]:
    """Return the comment's evidence to admins, and to a team while it has the case."""
    case = comment.open_case
    may_read = member.is_admin or (case and case.is_routed and is_meant_for(member, case))
    return comment.evidence.order_by("-pk") if may_read else Evidence.objects.none()


def evidence_naming(community: Community, person_ids: set[int]) -> list[Evidence]:
    every = community.evidence.select_related("comment").defer("case_file").order_by("pk")
    return [one for one in every if not person_ids.isdisjoint(one.people)]
