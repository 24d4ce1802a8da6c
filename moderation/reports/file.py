"""File a community user's report."""

import hashlib
from datetime import timedelta

from django.utils.translation import get_language

from ml.text.passages import LENGTH
from moderation.alerts.notices import raise_notice
from moderation.cases.rank import open_case, rank
from moderation.intake.authors import author_ids, pseudonym
from moderation.intake.incoming import Incoming
from moderation.intake.receive import receive, revision_with_text
from moderation.models import (
    Case,
    Comment,
    Community,
    Notice,
    Origin,
    Reason,
    Report,
    Revision,
    ScoringJob,
)
from moderation.record.change import Change, changing
from moderation.record.errors import Refused
from moderation.record.scoring_jobs import ask_for_scores
from moderation.reports.reporters import reporter_weight

BURST = 5
BURST_WINDOW = timedelta(hours=1)
_COMMENTS_IN_A_BURST_ON_AN_AUTHOR = 3
# Someone whose reports are nearly always rejected cannot make a case urgent.
_TRUSTED = 0.4


def file_report(
    community: Community,
    about: str | Incoming,
    *,
    reporter: str,
    reason: Reason,
    note: str = "",
    email: str = "",
    origin: Origin = Origin.REPORT,
) -> tuple[Report, bool]:
    """Report a comment, given by its id or whole. Return the report and whether it is new."""
    if isinstance(about, Incoming):
        receive(community, [about], origin)
    with changing(community) as change:
        found = community.comments.filter(
            external_id=about.id if isinstance(about, Incoming) else about, erased=False
        )
        if not (comment := found.select_related("current", "case", "score", "decision").first()):
            raise Refused("There is no comment with this id.", field="comment")
        revision = comment.revision
        if isinstance(about, Incoming):
            revision = revision_with_text(change, comment, about.text, origin)
        if not revision.has_text:
            raise Refused("Its text is no longer kept. Send the whole comment.", field="comment")

        # The pseudonym is what an erased reporter left behind.
        earlier = revision.reports.filter(
            reporter__external_id__in=[reporter, pseudonym(community, reporter)]
        )
        if report := earlier.first():
            return report, False
        reporter_id = author_ids(community, {reporter})[reporter]
        report = Report.objects.create(
            comment=comment,
            revision=revision,
            reporter_id=reporter_id,
            against_id=comment.author_id,
            reason=reason,
            note=note,
            email=email,
            language=get_language() or "",
            mail_due=bool(email),
            weight=reporter_weight(reporter_id),
        )
        if not _decided(comment, revision):
            _bring_to_a_person(change, report)
        _notice_bursts(change, comment)
        return report, True


def unverified(link: str, text: str) -> Incoming:
    """A pasted text is a comment of its own, so it can never change a stored one."""
    digest = hashlib.sha256(ascii((link, text)).encode()).hexdigest()[:20]
    return Incoming(f"unverified/{digest}", text, url=link)


def _decided(comment: Comment, revision: Revision) -> bool:
    if revision == comment.revision:
        return comment.decided_by_a_person
    return comment.decisions.filter(revision=revision, by__isnull=False, undone_at=None).exists()


def _bring_to_a_person(change: Change, report: Report) -> None:
    comment = report.comment
    case = open_case(change, comment, Case.Cause.REPORT)
    case.report_weight += report.weight
    rank(change, case, urgent=report.reason.urgent and report.weight >= _TRUSTED)

    # A reported comment gets both models on all of its text.
    score = comment.score
    if not score or "bert" not in score.stages or len(comment.revision.text) > LENGTH:
        ask_for_scores(change.community, [comment.revision.pk], ScoringJob.Priority.REPORTED)


def _notice_bursts(change: Change, comment: Comment) -> None:
    recent = Report.objects.filter(created_at__gt=change.now - BURST_WINDOW)
    if (count := recent.filter(comment=comment).count()) >= BURST:
        raise_notice(change, Notice.Kind.BURST, add=1, start=count - 1, comment_id=comment.pk)
    if comment.author_id:
        on = list(recent.filter(against=comment.author_id).values_list("comment", flat=True))
        if len(on) >= BURST and len(set(on)) >= _COMMENTS_IN_A_BURST_ON_AN_AUTHOR:
            raise_notice(
                change, Notice.Kind.BURST, add=1, start=len(on) - 1, author_id=comment.author_id
            )
