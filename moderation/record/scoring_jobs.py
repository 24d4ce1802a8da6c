"""Ask for revisions to be scored."""

from collections.abc import Iterable

from moderation.models import Community, ScoringJob
from moderation.record.rows import like, upsert
from moderation.record.wake import wake


def ask_for_scores(
    community: Community, revision_ids: Iterable[int], priority: ScoringJob.Priority
) -> None:
    """Call this inside the change that calls for the scores."""
    job = ScoringJob(community_id=community.pk, priority=priority)
    jobs = [like(job, revision_id=id) for id in revision_ids]
    if not jobs:
        return
    # A worker goes on until none are left, so one that has work ahead needs no second nudge.
    ahead = ScoringJob.objects.filter(
        community=community, priority__lte=priority, leased_until=None
    )
    if not ahead.exists():
        wake("moderation.tasks.score_waiting")
    upsert(jobs, ["priority", "leased_until"] if priority == ScoringJob.Priority.REPORTED else [])
