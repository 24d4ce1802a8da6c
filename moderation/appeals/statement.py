"""The facts that a statement of reasons gives about a removal."""

from dataclasses import dataclass
from datetime import datetime

from moderation.appeals.outcomes import with_confirmed
from moderation.models import Case, Decision, Hit, Rule, Sanction
from moderation.models.automation import acting_hits

_AUTOMATIC_CHECKS = (
    *Case.FLAGGED_BY_MODEL,
    Case.Cause.AUTOMATION,
    Case.Cause.RULE,
    Case.Cause.COPY,
)


@dataclass(frozen=True)
class Statement:
    text: str
    rule: Rule | None
    removed_at: datetime
    found_automatically: bool
    was_reported: bool
    decided_by_a_person: bool
    decided_with_others: bool
    # The automations that caught it, and whether one of them removed it.
    hits: list[Hit]
    removed_by_automation: bool
    is_a_removed_copy: bool


def statement_of(removal: Decision) -> Statement:
    """Describe the removal together with the earlier ones that it confirmed."""
    removals = with_confirmed(removal)
    first, comment = removals[-1], removal.comment
    is_copy = first.with_wave and not Sanction.objects.filter(batch=first.batch).exists()
    cases = comment.cases.filter(opened_at__lte=first.created_at, cause__in=_AUTOMATIC_CHECKS)
    hits = acting_hits().filter(revision=removal.judged).exclude(automation__then__0="leave_alone")
    return Statement(
        text=removal.judged.text,
        rule=next((one.rule for one in removals if one.rule), None),
        removed_at=first.created_at,
        found_automatically=not first.by_id or is_copy or cases.exists(),
        was_reported=comment.reports.filter(created_at__lte=first.created_at).exists(),
        decided_by_a_person=removal.by_id is not None,
        decided_with_others=removal.with_wave,
        hits=[hit for hit in hits if hit.pk == first.hit_id or hit.created_at < first.created_at],
        removed_by_automation=removal.hit_id is not None,
        is_a_removed_copy=removal.copy_of_id is not None,
    )
