"""Turn a score into a status and a case."""

from datetime import timedelta
from functools import cached_property

from ml.scores import is_at_risk
from moderation.alerts.notices import raise_notice
from moderation.cases.rank import open_case, weigh
from moderation.models import Author, Case, Comment, Event, Notice, Score, Status, Verdict
from moderation.record.change import Change
from moderation.review.copies import Original
from moderation.review.decide import record_decisions

TRUSTED_THRESHOLD = 0.9
# These open a case whatever the text says.
_ROUTINE = (Case.Cause.EDIT, Case.Cause.LANGUAGE, Case.Cause.UNSCORED, Case.Cause.WATCHED)


class Policy:
    """A community's policy, applied within one change."""

    def __init__(self, change: Change) -> None:
        self.change = change
        self.community = change.community
        self._removed = 0
        self._over_cap = 0

    def set_status(
        self, comment: Comment, *, held_by_phrase: bool, provisional: bool, copy: Original | None
    ) -> None:
        """Give a new text its status. Scoring an old text again never holds or removes."""
        if comment.status != Status.PENDING:
            return
        assert comment.score
        # Context may rank or open a case. Only what was written may hold or remove.
        score = min(comment.score.value, comment.score.stages.get("text", 1))
        # Nobody is hidden by a score while they may be asking for help.
        if is_at_risk(comment.score.categories):
            score = 0
        removes = _reaches(comment, score, self.community.removes_from)
        holds = _reaches(comment, score, self.community.hold_threshold) or held_by_phrase
        holds |= bool(copy and copy.removes) and not is_at_risk(comment.score.categories)
        # Neither the n-gram stage alone nor a guess at another language is trusted to remove.
        if (
            copy
            and copy.removes
            and not is_at_risk(comment.score.categories)
            and self._within_cap()
        ):
            rule = copy.removal.rule
            made = record_decisions(self.change, [comment], Verdict.REMOVE, by=None, rule=rule)
            made[0].copy_of = copy.removal
        elif removes and not provisional and comment.score.checked and self._within_cap():
            record_decisions(self.change, [comment], Verdict.REMOVE, by=None)
        else:
            status = Status.HELD if removes or holds else Status.VISIBLE
            self.change.log(Event.Kind.SCORED, comment, status)

    def review(
        self, comment: Comment, *, watched: bool, is_copy: bool, is_second_look: bool
    ) -> None:
        """Open the comment's case if it needs one, or rank the one that it has."""
        assert comment.score
        if case := comment.open_case:
            self.reweigh(case, comment, comment.score)
        elif (
            comment.status in (Status.VISIBLE, Status.HELD)
            and comment.decision_id is None
            and comment.is_live
            and (cause := self._cause(comment, watched, is_copy, is_second_look))
        ):
            open_case(self.change, comment, cause)

    def reweigh(self, case: Case, comment: Comment, score: Score) -> None:
        """Rank the case by a new score for one of the comment's texts, if it is about that text.

        It turns to another text if the model flags that one, or if nothing spoke against the old.
        """
        threshold = self.community.review_threshold
        if case.comment_id == comment.pk and score.revision_id != case.revision_id:
            is_flagged = _reaches(comment, score.value, threshold) or is_at_risk(score.categories)
            if score.revision_id == comment.current_id:
                is_routine = (
                    case.cause in _ROUTINE and case.score < threshold and not case.report_weight
                )
                turns = (is_flagged or is_routine) and not comment.decision_id
            else:
                turns = is_flagged and (score.value > case.score or is_at_risk(score.categories))
            if not turns:
                return
            case.revision_id = score.revision_id
        weigh(self.change, case, score.value, score.categories)

    def finish(self) -> None:
        if self._over_cap:
            raise_notice(self.change, Notice.Kind.REMOVAL_CAP, add=self._over_cap)

    def _cause(
        self, comment: Comment, watched: bool, is_copy: bool, is_second_look: bool
    ) -> Case.Cause | None:
        assert comment.score
        if is_at_risk(comment.score.categories):
            return Case.Cause.SELF_HARM
        if _reaches(comment, comment.score.value, self.community.review_threshold):
            return Case.Cause.SECOND_LOOK if is_second_look else Case.Cause.MODEL
        if is_copy:
            return Case.Cause.COPY
        if is_second_look:
            return None
        if watched:
            return Case.Cause.WATCH_LIST
        if comment.author and comment.author.mark == Author.Mark.WATCHED:
            return Case.Cause.WATCHED
        if self.community.reviews_unchecked and not comment.score.checked:
            return Case.Cause.LANGUAGE
        return Case.Cause.MODEL if comment.status == Status.HELD else None

    def _within_cap(self) -> bool:
        if self._removed_in_the_last_hour + self._removed >= self.community.removal_cap:
            self._over_cap += 1
            return False
        self._removed += 1
        return True

    @cached_property
    def _removed_in_the_last_hour(self) -> int:
        since = self.change.now - timedelta(hours=1)
        return self.community.decisions.filter(by=None, created_at__gt=since).count()


def for_author(comment: Comment, threshold: float) -> float:
    """Return the threshold as it applies to the comment: higher, if its author is trusted."""
    is_trusted = comment.author and comment.author.mark == Author.Mark.TRUSTED
    return max(threshold, TRUSTED_THRESHOLD) if is_trusted else threshold


def _reaches(comment: Comment, score: float, threshold: float | None) -> bool:
    return threshold is not None and score >= for_author(comment, threshold)
