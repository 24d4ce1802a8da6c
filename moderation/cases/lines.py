"""Keep a case of several lines right when one of them changes."""

from moderation.models import Case, Comment
from moderation.record.change import Change


def leave_shared_case(change: Change, line: Comment) -> None:
    """Take a line out of another comment's case, before it is changed by itself."""
    case = line.open_case
    if case and case.comment_id != line.pk:
        bump_version(change, case)
        line.case = None
        case.line_count -= 1
        change.save(line, case)


def bump_version(change: Change, case: Case) -> None:
    """Refuse any decision that was made on the case as it was shown before."""
    lead = change.comment(case.comment_id or 0)
    lead.version += 1
    change.save(lead)
