"""Store what the model said, and let the policy act on it."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import timedelta
from itertools import batched

from ml.scores import Result
from moderation.models import Case, Comment, Community, Score, ScoringJob, Status
from moderation.policy.apply import Enforcer
from moderation.policy.gather import automations_of
from moderation.policy.lines import review_together
from moderation.policy.outcome import Outcome
from moderation.policy.reweigh import reweigh
from moderation.record.change import Change, changing
from moderation.record.scoring_jobs import ask_for_scores
from moderation.record.wordings import Wordings
from moderation.review.copies import originals
from moderation.scoring.assess import Assessment
from moderation.scoring.waves import join_waves, wave_starts

# Fewer than other bulk work, as the policy makes each row slower.
_BATCH_SIZE = 100
# A new model's look at old comments is no reason to apply a new setting to them.
_SECOND_LOOK: dict[Case.Cause | None, Case.Cause | None] = {
    Case.Cause.MODEL: Case.Cause.SECOND_LOOK,
    Case.Cause.WATCHED: None,
    Case.Cause.LANGUAGE: None,
}
_UNTIL_THE_NEXT_TRY = timedelta(minutes=10)
_UNSCORED = Result(score=0, categories={}, stages={}, provisional=True)
_RELATED = ("current", "case", "author")


def store_scores(community: Community, assessments: Sequence[Assessment]) -> None:
    model_that_ran = community.live_model_id
    automations = automations_of(community)
    for some in batched(assessments, _BATCH_SIZE, strict=False):
        # A dry run does the work on texts now, and the change finds it done.
        words = Wordings({one.job.pk: one.wording for one in some})
        wave_starts(community.pk, list(words), words)
        originals(community, [one.job.revision for one in some], words)
        for one in some:
            automations.found_in(one.job.revision.text)
        _store(community, some, model_that_ran, words)


def _store(
    community: Community,
    assessments: Sequence[Assessment],
    model_that_ran: int | None,
    words: Wordings,
) -> None:
    with changing(community, bulk=len(assessments) > 1) as change:
        # An admin may have changed the policy, or the model, while the model ran.
        community.refresh_from_db()
        assessments = _finish_jobs(assessments, again=community.live_model_id != model_that_ran)
        ids = {one.job.revision.comment_id for one in assessments}
        ids |= {line.pk for one in assessments for line in one.earlier_lines}
        change.load(Comment.objects.filter(pk__in=ids).select_related(*_RELATED))

        earlier_models = _keep_first_scores(assessments)
        current = []
        for one in assessments:
            score = _score(change, one)
            comment = change.comment(one.job.revision.comment_id)
            if comment.current_id == one.job.revision_id:
                comment.score = score
                change.save(comment)
                current.append((comment, one))
            elif case := comment.open_case:
                reweigh(change, case, comment, score)

        live = [comment for comment, _ in current if comment.is_live]
        # The same words over another picture are another comment.
        plain = [one for one in live if not (one.revision.attachments or one.is_account)]
        join_waves(change, [comment for comment in plain if comment.wave is None], words)
        copies = originals(community, [one.revision for one in live if not one.decision_id], words)
        results = {comment: one.result for comment, one in current}
        enforcer = Enforcer(change, results, copies)
        for comment, one in current:
            if comment.status == Status.PENDING:
                _on_arrival(enforcer, comment, one)
            elif comment.is_live or comment.open_case:
                is_new_model = earlier_models.get(one.job.pk, one.model) != one.model
                _on_a_later_score(enforcer, comment, is_new_model)
        enforcer.finish()
        unmarked = [one.job.pk for one in assessments if one.highlights is None]
        ask_for_scores(community, unmarked, ScoringJob.Priority.AGAIN)


def _on_arrival(enforcer: Enforcer, comment: Comment, one: Assessment) -> None:
    change, found = enforcer.change, enforcer.outcome(comment, lambda _: True)
    enforcer.set_status(comment, found)
    if one.together and not found.is_left_alone:
        earlier = [change.comment(line.pk) for line in one.earlier_lines]
        review_together(change, comment, earlier, one.together)
    _review(enforcer, comment, found, found.cause)
    if comment.is_account:
        return
    if comment.status == Status.VISIBLE and not comment.open_case:
        change.tally("let through")
    change.tally("checked" if one.result.checked else f"unchecked {one.result.language}")


def _on_a_later_score(enforcer: Enforcer, comment: Comment, is_new_model: bool) -> None:
    """Scoring an old text again may open a case. It never holds, removes or sanctions."""
    arrived = comment.revision.received_at
    found = enforcer.outcome(comment, lambda automation: automation.created_at <= arrived)
    cause = _SECOND_LOOK.get(found.cause, found.cause) if is_new_model else found.cause
    _review(enforcer, comment, found if comment.is_live else Outcome(team=found.team), cause)


def _review(enforcer: Enforcer, comment: Comment, found: Outcome, cause: Case.Cause | None) -> None:
    if (case := comment.open_case) and comment.score:
        is_caught = cause in (Case.Cause.AUTOMATION, Case.Cause.RULE, Case.Cause.COPY)
        reweigh(enforcer.change, case, comment, comment.score, is_caught=is_caught)
    enforcer.review(comment, found, cause)


def hand_to_a_person(community: Community, job: ScoringJob) -> None:
    """Apply what needs no model to a text that the model keeps failing on, and try it later."""
    with changing(community) as change:
        later = {"leased_until": change.now + _UNTIL_THE_NEXT_TRY, "attempts": job.attempts - 1}
        ScoringJob.objects.filter(pk=job.pk).update(priority=ScoringJob.Priority.AGAIN, **later)
        comment = change.comment(job.revision.comment_id)
        if comment.current_id == job.revision_id and comment.status == Status.PENDING:
            enforcer = Enforcer(change, {comment: _UNSCORED})
            found = enforcer.outcome(comment, lambda _: True)
            # Nobody knows whether its author is at risk, so it is held at most.
            status = Status.VISIBLE if found.status == Status.VISIBLE else Status.HELD
            enforcer.set_status(comment, replace(found, status=status, sanctions=[]))
            enforcer.review(comment, found, Case.Cause.UNSCORED)


def _finish_jobs(assessments: Sequence[Assessment], *, again: bool) -> list[Assessment]:
    """Return the assessments whose job is still as it was read, so that none is stored twice."""
    jobs = ScoringJob.objects.filter(pk__in=[one.job.pk for one in assessments])
    priorities = dict(jobs.values_list("pk", "priority"))
    wanted = [
        one
        for one in assessments
        if priorities.get(one.job.pk) == one.job.priority
        and not (one.result.provisional and one.job.priority == ScoringJob.Priority.AWAITING_BERT)
    ]
    later = jobs.filter(pk__in=[one.job.pk for one in wanted if one.result.provisional or again])
    later.update(priority=ScoringJob.Priority.AWAITING_BERT, leased_until=None, attempts=0)
    if not again:
        jobs.filter(pk__in=[one.job.pk for one in wanted if not one.result.provisional]).delete()
    return wanted


def _keep_first_scores(assessments: Sequence[Assessment]) -> dict[int, str]:
    """Delete all but the first score of each revision, and return the model that gave its last.

    The first says what happened on arrival. The others would pile up with every version.
    """
    earlier = Score.objects.filter(revision__in=[one.job.pk for one in assessments])
    models, superseded = {}, []
    for id, revision_id, model in earlier.order_by("pk").values_list("pk", "revision", "model"):
        superseded += [id] if revision_id in models else []
        models[revision_id] = model
    if superseded:
        Score.objects.filter(pk__in=superseded).delete()
    return models


def _score(change: Change, one: Assessment) -> Score:
    score = Score(
        revision_id=one.job.revision_id,
        model=one.model,
        value=one.result.score,
        base=one.result.base or None,
        categories=one.result.categories,
        rules=one.result.rules or None,
        stages=one.result.stages,
        highlights=one.highlights or [],
        language=one.result.language or "",
        checked=one.result.checked,
        created_at=change.now,
    )
    change.save(score)
    return score
