"""Which items a person may be given, and how a job is going."""

from collections import Counter, defaultdict
from dataclasses import dataclass
from datetime import timedelta

from django.db.models import Count, Exists, F, Func, OuterRef, Prefetch, Q, QuerySet, Subquery
from django.utils import timezone

from annotate.models import Answer, Item, LabellingJob
from ml.metrics.agreement import krippendorff_alpha
from ml.scores import LIKELY
from moderation.cases.claims import CLAIM
from moderation.models import Member, Revision, Score

_SKIP = timedelta(days=1)


@dataclass(frozen=True)
class Person:
    name: str
    answers: int
    removed: float
    # Of their answers that a colleague also gave one on, the share that matched.
    agreed: float | None


@dataclass(frozen=True)
class Progress:
    states: Counter[str]

    @property
    def total(self) -> int:
        return self.states.total()

    @property
    def done(self) -> int:
        return self.total - self.states[Item.State.OPEN]


def standing_items() -> QuerySet[Item]:
    """Leave out items that were erased, expired unanswered, or check a decision now undone."""
    has_text = Q(revision__state=Revision.State.STORED) | Q(value__isnull=False)
    return Item.objects.filter(has_text, revision__comment__erased=False, checks__undone_at=None)


def open_to(member: Member, job_id: int | None) -> QuerySet[Item]:
    """Return the job's items that still need this person. No job stands for second opinions."""
    now, answers = timezone.now(), Answer.objects.filter(item=OuterRef("pk"))
    given = Q(value__isnull=False)
    mine = answers.filter(given | Q(skipped=True, at__gt=now - _SKIP), by=member.user)
    others = answers.filter(given | Q(skipped=False, at__gt=now - CLAIM)).exclude(by=member.user)
    jobs = member.community.labelling_jobs.filter(
        Q(pk=job_id) if job_id else Q(kind=LabellingJob.Kind.SECOND_OPINION), closed=False
    )
    items = standing_items().filter(~Exists(mine), job__in=jobs, state=Item.State.OPEN)
    for category in member.avoided_categories:
        avoided = {f"categories__{category}__gte": LIKELY, "revision": OuterRef("revision")}
        items = items.exclude(Exists(Score.objects.filter(**avoided)))
    taken = Subquery(others.values(count=Func("pk", function="COUNT")))
    return items.alias(taken=taken).filter(taken__lt=F("job__people")).order_by("pk")


def progress(jobs: list[LabellingJob]) -> dict[int, Progress]:
    found = {job.pk: Progress(Counter()) for job in jobs}
    counts = standing_items().filter(job__in=jobs).values_list("job", "state").annotate(Count("pk"))
    for job_id, state, count in counts:
        found[job_id].states[state] = count
    return found


def given_answers(job: LabellingJob) -> QuerySet[Answer]:
    return Answer.objects.filter(item__in=standing_items().filter(job=job), value__isnull=False)


def agreement(job: LabellingJob) -> tuple[float | None, list[Person]]:
    """Return Krippendorff's alpha, and how each person answered."""
    by_item, by_person = defaultdict(list), defaultdict(list)
    for item, name, value in given_answers(job).values_list("item", "by__username", "value"):
        by_item[item].append(bool(value))
        by_person[name].append((bool(value), by_item[item]))
    people = []
    for name, answers in sorted(by_person.items()):
        pairs = sum(len(given) - 1 for _, given in answers)
        matches = sum(given.count(value) - 1 for value, given in answers)
        removed = sum(value for value, _ in answers) / len(answers)
        people.append(Person(name, len(answers), removed, matches / pairs if pairs else None))
    return krippendorff_alpha(by_item.values()), people


def disputes(job: LabellingJob) -> QuerySet[Item]:
    answers = Answer.objects.filter(value__isnull=False).select_related("by").order_by("pk")
    items = standing_items().filter(job=job, state=Item.State.DISPUTED).order_by("pk")
    return items.select_related("revision").prefetch_related(
        "revision__scores", Prefetch("answers", answers)
    )
