"""Keep a comment's case in step with the reports and appeals that wait on it."""

from moderation.cases.lines import leave_shared_case
from moderation.cases.rank import close_case, open_case, rank
from moderation.models import Case, Comment, Report, Revision, ScoringJob, Status
from moderation.record.change import Change
from moderation.record.scoring_jobs import ask_for_scores

# Someone whose reports are nearly always rejected cannot make a case urgent.
_TRUSTED_WEIGHT = 0.4


def follow_complaints(change: Change, comment: Comment) -> None:
    """Open, rank or close the comment's case. Call it whenever a complaint comes or goes."""
    change.write()
    appeal = comment.appeals.waiting().select_related("against").last()
    report = comment.reports.waiting().order_by("pk").last()
    if appeal and (against := appeal.against):
        leave_shared_case(change, comment)
        case = open_case(change, comment, Case.Cause.APPEAL, against.removed_for_id)
        case.kind, case.wave, case.barred_id = Case.Kind.APPEAL, None, against.by_id
    elif report or comment.open_case:
        case = open_case(change, comment, Case.Cause.REPORT, report.revision_id if report else None)
        case.kind, case.barred_id = Case.Kind.FLAG, None
    else:
        return
    if not (appeal or report) and _has_no_other_cause(case, comment):
        drop_case(change, case)
        return
    if case.comment_id == comment.pk:
        _choose_text(change, case, comment, report)
    _weigh_reports(change, case)


def drop_case(change: Change, case: Case) -> None:
    """Close a case with no decision. Its comments get new cases if anything still calls for one."""
    close_case(change, case)
    change.write()
    lines = change.load(
        case.lines.filter(current__state=Revision.State.STORED).select_related("case")
    )
    ask_for_scores(
        change.community, [line.current_id or 0 for line in lines], ScoringJob.Priority.AGAIN
    )
    for line in lines:
        follow_complaints(change, line)


def _has_no_other_cause(case: Case, comment: Comment) -> bool:
    hidden_unread = comment.status in (Status.HELD, Status.REMOVED) and not comment.decision_id
    return case.cause in (Case.Cause.REPORT, Case.Cause.APPEAL) and not (
        hidden_unread or case.is_routed or case.line_count > 1
    )


def _choose_text(change: Change, case: Case, comment: Comment, report: Report | None) -> None:
    """Make the case about the text that was last reported, unless the model flags its own."""
    if case.revision_id != comment.current_id and (text := case.revision):
        is_withdrawn = text.number is None and not report and case.kind == Case.Kind.FLAG
        if is_withdrawn or text.state not in Revision.KEPT:
            case.revision = comment.revision
    if report and case.score < change.community.review_threshold and not case.needs_support:
        case.revision_id = report.revision_id


def _weigh_reports(change: Change, case: Case) -> None:
    change.write()
    waiting = Report.objects.waiting().filter(comment__case=case)
    reports = list(waiting.values_list("reporter", "weight", "reason__urgent"))
    case.report_weight = sum({reporter: weight for reporter, weight, _ in reports}.values())
    urgent = case.is_urgent_in_itself or any(
        is_urgent and weight >= _TRUSTED_WEIGHT for _, weight, is_urgent in reports
    )
    if not urgent:
        case.urgent_since = None
    rank(change, case, urgent=urgent)
