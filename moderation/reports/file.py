"""File, correct and withdraw a community user's report."""

from collections.abc import Mapping
from copy import copy
from typing import Any

from django.utils.translation import get_language
from django.utils.translation import gettext as _

from ml.text.passages import LENGTH
from moderation.appeals.outcomes import last_word
from moderation.cases.complaints import follow_complaints
from moderation.cases.lines import bump_version
from moderation.intake.authors import author_ids, pseudonym
from moderation.intake.incoming import Incoming
from moderation.intake.receive import receive, receive_account, revision_with_text
from moderation.models import (
    Community,
    Decision,
    Event,
    Origin,
    Reason,
    Report,
    ScoringJob,
    Verdict,
)
from moderation.policy.apply import after_a_report
from moderation.record.change import Change, changing
from moderation.record.errors import Refused
from moderation.record.scoring_jobs import ask_for_scores
from moderation.reports.bursts import notice_bursts
from moderation.reports.reporters import reporter_weight

_MOST_CORRECTIONS = 20


def file_report(
    community: Community,
    about: str | Incoming,
    *,
    reporter: str,
    reason: Reason,
    note: str = "",
    email: str = "",
    visit: str = "",
    origin: Origin = Origin.REPORT,
) -> tuple[Report, bool]:
    """Report a comment, given by its id or whole. Return the report and whether it is new.

    If the reporter has reported this text before, what they now say corrects that report.
    """
    if isinstance(about, Incoming):
        receive(community, [about], origin)
    with changing(community) as change:
        found = community.comments.filter(
            external_id=about.id if isinstance(about, Incoming) else about, erased=False
        )
        if not (
            comments := change.load(found.select_related("current", "case", "score", "decision"))
        ):
            raise Refused("There is no comment with this id.", field="comment")
        comment, revision = comments[0], comments[0].revision
        if isinstance(about, Incoming):
            revision = revision_with_text(change, comment, about.text, origin)
        if not revision.has_text:
            raise Refused("Its text is no longer kept. Send the whole comment.", field="comment")
        # The pseudonym is what an erased reporter left behind.
        names = [reporter, pseudonym(community, reporter)]
        earlier = revision.reports.standing().filter(reporter__external_id__in=names, visit=visit)
        if report := earlier.select_related("reporter").first():
            if not report.reporter.erased:
                report = _correct(
                    change, report, reason, note or report.note, email or report.email
                )
            return report, False
        reporter_id = author_ids(community, {reporter})[reporter]
        report = Report(
            comment=comment,
            revision=revision,
            reporter_id=reporter_id,
            visit=visit,
            against_id=comment.author_id,
            reason=reason,
            note=note,
            email=email,
            language=get_language() or "",
            weight=reporter_weight(reporter_id),
        )
        _file(change, report)
        notice_bursts(change, comment)
        return report, True


def report_account(
    community: Community, author: str, profile: Mapping[str, Any], **report: Any
) -> tuple[Report, bool]:
    """Report an author's name and bio. `profile` is what the platform says of them now."""
    if not (account := receive_account(community, author, profile)):
        raise Refused("This person was erased.", field="author")
    return file_report(community, account.external_id, **report)


def correct_report(report: Report, reason: Reason, note: str) -> None:
    with changing(report.comment.community) as change:
        if report.with_corrections().count() > _MOST_CORRECTIONS:
            raise Refused(_("This report has been changed too often."))
        if latest := _latest_waiting(report):
            _correct(change, latest, reason, note, latest.email)


def withdraw_report(report: Report) -> None:
    with changing(report.comment.community) as change:
        if latest := _latest_waiting(report):
            _withdraw(change, latest)
            follow_complaints(change, change.comment(report.comment_id))


def _latest_waiting(report: Report) -> Report | None:
    """Return the report as last corrected, or None if it is withdrawn. Refuse if it is answered."""
    standing = report.with_corrections().standing()
    if standing and not standing.waiting():
        raise Refused(_("This report has been reviewed already, so it cannot be changed."))
    return standing.first()


def _correct(change: Change, old: Report, reason: Reason, note: str, email: str) -> Report:
    old.comment = change.comment(old.comment_id)
    if (old.reason_id, old.note, old.email) == (reason.pk, note, email):
        return old
    _withdraw(change, old)
    new = copy(old)
    new.pk, new.reason, new.note, new.email = None, reason, note, email
    _file(change, new)
    return new


def _withdraw(change: Change, report: Report) -> None:
    Report.objects.filter(pk=report.pk).update(withdrawn_at=change.now, mail_due=False)


def _file(change: Change, report: Report) -> None:
    """Store the report, and bring it to a person unless one has judged its text already."""
    comment = report.comment
    if not comment.is_live and not comment.is_unverified:
        # The platform's own user has met it. A decision that the platform never got is void.
        comment.is_live, comment.decision = True, None
        change.save(comment)
    report.created_at, report.mail_due = change.now, bool(report.email)
    report.settled_by = None if comment.open_case else _settled_by(report)
    report.save()
    if report.settled_by:
        return
    was_urgent = comment.open_case and comment.open_case.urgent_since
    follow_complaints(change, comment)
    after_a_report(change, comment)
    is_current = report.revision_id == comment.current_id
    if (case := comment.open_case) and (not is_current or (case.urgent_since and not was_urgent)):
        bump_version(change, case)
        change.log(Event.Kind.REPORTED, change.comment(case.comment_id or 0))
    # A reported text gets both models on all of it.
    score = comment.score if is_current else None
    if not score or "bert" not in score.stages or len(report.revision.text) > LENGTH:
        ask_for_scores(change.community, [report.revision_id], ScoringJob.Priority.REPORTED)


def _settled_by(report: Report) -> Decision | None:
    """Return a person's decision on the reported text, unless this report alleges more."""
    comment, earlier = report.comment, report.revision.reports.all()
    if report.revision_id == comment.current_id:
        decision = comment.decision if comment.decided_by_a_person else None
    else:
        on_it = comment.decisions.standing().filter(revision=report.revision_id).exclude(by=None)
        decision = last_word(earlier) or on_it.order_by("pk").last()
    if decision and decision.verdict == Verdict.KEEP and report.reason.urgent:
        at = decision.created_at
        alleged = earlier.filter(reason=report.reason, created_at__lte=at).exclude(
            withdrawn_at__lte=at
        )
        return decision if alleged.exists() else None
    return decision
