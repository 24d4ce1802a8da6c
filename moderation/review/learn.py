"""What a person's decision teaches: a label for the model, and a wording to know copies by."""

from collections.abc import Mapping

from moderation.models import Case, Decision, Label, Verdict
from moderation.record.change import Change
from moderation.review.copies import remember

# For each revision that was drawn at random, its chance.
Drawn = Mapping[int | None, float | None]


def learn_from(change: Change, decision: Decision, case: Case | None, drawn: Drawn) -> None:
    """Label and remember the text that was judged, as far as the verdict is on its words."""
    # A line of a split message may be harmless alone.
    if (case and case.cause == Case.Cause.LINES) or not decision.judged.has_text:
        return
    if by_wording := _is_about_the_words(change, decision):
        _label(change, decision, case, drawn)
    remember(change, decision, by_wording=by_wording)


def _is_about_the_words(change: Change, decision: Decision) -> bool:
    """Whether the verdict says anything of the text. "Look at this" is removed for its picture."""
    judged = decision.judged
    if not judged.attachments:
        return True
    score = judged.last_score
    is_flagged = score is not None and score.value >= change.community.review_threshold
    return bool(judged.text.strip()) and (decision.verdict == Verdict.KEEP or is_flagged)


def _label(change: Change, decision: Decision, case: Case | None, drawn: Drawn) -> None:
    # Every comment that the model flags on arrival is reviewed; of others, only those drawn count.
    flagged = case and case.cause == Case.Cause.MODEL and case.revision_id == decision.judged_id
    change.save(
        Label(
            community_id=decision.community_id,
            revision_id=decision.judged_id,
            value=decision.verdict == Verdict.REMOVE,
            source=Label.Source.DECISION,
            by_id=decision.by_id,
            decision=decision,
            chance=1 if flagged else drawn.get(decision.judged_id),
        )
    )
