"""Turn a score into a status and a case."""

from datetime import timedelta
from functools import cached_property

from moderation.alerts.notices import raise_notice
from moderation.cases.rank import open_case, weigh
from moderation.models import Author, Case, Comment, Event, Notice, Status, Verdict
from moderation.models.origin import LIVE
from moderation.record.change import Change
from moderation.review.decide import record_decisions

TRUSTED_THRESHOLD = 0.9


class Policy:
    """A community's policy, applied within one change."""

    def __init__(self, change: Change) -> None:
        self.change = change
        self.community = change.community
        self._removed = 0
        self._over_cap = 0

    def set_status(self, comment: Comment, *, held_by_phrase: bool, provisional: bool) -> None:
        """Only a new text gets a status: scoring old text again never holds or removes."""
        if comment.status != Status.PENDING:
            return
        assert comment.score
        # Context may rank or open a case. Only what was written may hold or remove.
        score = min(comment.score.value, comment.score.stages.get("text", 1))
        if comment.is_unverified:
            score, held_by_phrase = 0, False
        removes = _reaches(score, self.community.remove_threshold)
        holds = _reaches(score, self.community.hold_threshold) or held_by_phrase
        # Neither the tiered model alone nor a guess at another language is trusted to remove.
        if removes and not provisional and comment.score.checked and self._within_cap():
            record_decisions(self.change, [comment], Verdict.REMOVE, by=None)
        else:
            status = Status.HELD if removes or holds else Status.VISIBLE
            self.change.log(Event.Kind.SCORED, comment, status)

    def review(self, comment: Comment, *, watched: bool) -> None:
        """Open the comment's case if it needs one, or rank the one that it has."""
        assert comment.score
        if case := comment.open_case:
            weigh(self.change, case, comment.score.value, comment.score.categories)
        elif (
            comment.status in (Status.VISIBLE, Status.HELD)
            and comment.decision_id is None
            and comment.revision.origin in LIVE
            and (cause := self._cause(comment, watched))
        ):
            open_case(self.change, comment, cause)

    def finish(self) -> None:
        if self._over_cap:
            raise_notice(self.change, Notice.Kind.REMOVAL_CAP, add=self._over_cap)

    def _cause(self, comment: Comment, watched: bool) -> Case.Cause | None:
        assert comment.score
        mark, threshold = comment.author and comment.author.mark, self.community.review_threshold
        if mark == Author.Mark.TRUSTED:
            threshold = max(threshold, TRUSTED_THRESHOLD)
        if comment.score.value >= threshold:
            return Case.Cause.MODEL
        if watched:
            return Case.Cause.WATCH_LIST
        if mark == Author.Mark.WATCHED:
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


def _reaches(score: float, threshold: float | None) -> bool:
    return threshold is not None and score >= threshold
