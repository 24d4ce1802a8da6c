"""All the slow reading of a batch, done before the transaction that stores it."""

from collections.abc import Sequence
from dataclasses import dataclass

from ml.scores import Context, Result, Span
from ml.serving.highlights import highlights
from ml.text.duplicates import Words, wording
from moderation.models import Comment, Community, Report, Score, ScoringJob, Status
from moderation.scoring.context import contexts
from moderation.scoring.lines import earlier_lines
from moderation.scoring.live_model import LiveModel

# Below this score, and the threshold, no words are marked.
_WORTH_EXPLAINING = 0.4


@dataclass(frozen=True)
class Assessment:
    job: ScoringJob
    model: str
    result: Result
    # None if they are left for a second pass.
    highlights: list[Span] | None
    wording: Words
    # The author's short lines just before it, and the score of all read as one message.
    earlier_lines: Sequence[Comment]
    together: Result | None


def assess(
    community: Community, model: LiveModel, jobs: Sequence[ScoringJob], *, marks_later: bool = False
) -> list[Assessment]:
    """Score the jobs' texts. With `marks_later`, no words are marked yet."""
    texts = {job.pk: job.revision.text for job in jobs}
    reports = Report.objects.filter(comment__in=[job.revision.comment_id for job in jobs])
    reported_comments = set(reports.values_list("comment", flat=True))
    reported = {job.pk for job in jobs if job.revision.comment_id in reported_comments}
    around = {}
    if (last := model.cascade.last) and last.reads_context:
        around = contexts(community, list(texts), records=last.reads_records)

    def score(some: dict[int, str], *, thorough: bool = False) -> dict[int, Result]:
        known = [around.get(id, Context()) for id in some]
        found = model.cascade.score(list(some.values()), known, thorough=thorough)
        return dict(zip(some, found, strict=True))

    results = score({id: texts[id] for id in texts.keys() - reported})
    results |= score({id: texts[id] for id in reported}, thorough=True)

    new = [job.revision for job in jobs if job.revision.comment.status == Status.PENDING]
    lines = earlier_lines(community, new)
    messages = {
        id: " ".join([*(line.revision.text for line in earlier), texts[id]])
        for id, earlier in lines.items()
    }
    together = score(messages)

    # Marking words costs more than scoring, and a new version would mark much the same.
    again = [job.pk for job in jobs if job.priority == ScoringJob.Priority.AGAIN]
    earlier = Score.objects.filter(revision__in=again).order_by("pk")
    marks = dict(earlier.values_list("revision", "highlights"))

    def marked(id: int) -> list[Span] | None:
        if not results[id].is_flagged(min(community.review_threshold, _WORTH_EXPLAINING)):
            return []
        return None if marks_later else marks.get(id) or highlights(model.cascade, texts[id])

    return [
        Assessment(
            job=job,
            model=model.name,
            result=results[job.pk],
            highlights=marked(job.pk),
            wording=wording(texts[job.pk]),
            earlier_lines=lines.get(job.pk, ()),
            together=together.get(job.pk),
        )
        for job in jobs
    ]
