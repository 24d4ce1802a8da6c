"""Earned automation: remove without review from the score that the labels have proven."""

from dataclasses import dataclass, replace

from django.db.models import Exists, F, OuterRef
from django.utils import timezone

from annotate.analytics.forecast import Forecast, forecast
from annotate.models import TrainingRun
from ml.metrics.precision import Proof, is_disproven, lowest_proven
from ml.scores import THRESHOLD
from moderation.alerts.notices import raise_notice
from moderation.communities.settings import change_settings
from moderation.labels.standing import standing_labels
from moderation.models import Case, Community, Event, Label, Member, Notice, Verdict
from moderation.record.change import changing
from moderation.record.errors import Conflict
from moderation.record.locks import writing
from moderation.scoring.live_model import version_name

PRECISIONS = (0.9, 0.95, 0.98, 0.99)
_NEWEST = 2000
_LAST_CHECKS = 40
_ROOM_UNDER_THE_CAP = 2


@dataclass(frozen=True)
class Offer:
    proof: Proof
    precision: float
    forecast: Forecast | None

    @property
    def step(self) -> int:
        return round(100 * self.proof.threshold)

    @property
    def cases_saved(self) -> float:
        return self.forecast.removable[self.step] if self.forecast else 0

    @property
    def share_of_the_queue(self) -> float:
        return self.cases_saved / (self.forecast.flagged or 1) if self.forecast else 0

    @property
    def errors(self) -> float:
        return self.cases_saved * self.proof.errors / self.proof.labels

    @property
    def most_errors(self) -> float:
        return self.cases_saved * (1 - self.precision)

    @property
    def cap(self) -> int:
        """The hourly cap that leaves room for it."""
        busiest = self.forecast.busiest_hour[self.step] if self.forecast else 0
        return round(_ROOM_UNDER_THE_CAP * busiest)


def offer(community: Community, precision: float) -> Offer | None:
    proof = _proof(community, precision)
    return Offer(proof, precision, forecast(community)) if proof else None


def turn_on(member: Member, precision: float, shown_cap: int) -> None:
    """Take the offer as it stands now. The cap rises no further than the page said."""
    community = member.community
    with writing(community.pk):
        community.refresh_from_db()
        if not (proof := _proof(community, precision)):
            raise Conflict("The labels no longer prove that. Nothing was changed.", cause="changed")
        cap = max(community.removal_cap, shown_cap)
        change_settings(
            member, earned_precision=precision, earned_threshold=proof.threshold, removal_cap=cap
        )
        Community.objects.filter(pk=community.pk).update(earned_at=timezone.now())


def turn_off(member: Member) -> None:
    with writing(member.community_id):
        change_settings(member, earned_at=None, earned_threshold=None)


def keep_earned(community: Community) -> None:
    """Move the threshold to what the labels prove now. If they prove none, turn it off."""
    with changing(community) as change:
        community.refresh_from_db()
        if not community.earned_at:
            return
        proof = (
            None
            if _has_stopped_holding(community)
            else _proof(community, community.earned_precision)
        )
        if not proof:
            community.earned_at = None
            change.log(Event.Kind.POLICY_CHANGED, details={"earned_at": None})
            raise_notice(change, Notice.Kind.UNEARNED, add=1)
        community.earned_threshold = proof.threshold if proof else None
        community.save(update_fields=["earned_at", "earned_threshold"])


def _proof(community: Community, precision: float) -> Proof | None:
    """Use the labels that the live version learned from, out of fold, and those given since."""
    live, labels = community.live_model, standing_labels(community)
    run = live and TrainingRun.objects.filter(version=live).first()
    learned = dict(run.results.get("flagged", [])) if run else {}
    since = labels.exclude(source=Label.Source.CLUSTER).filter(
        pk__gt=max([run.last_label, *learned]) if run else 0,
        revision=F("revision__comment__current"),
        revision__comment__score__model=version_name(live),
        revision__comment__score__value__gte=THRESHOLD,
    )
    # One label for each text, or a wave's copies would pass for independent evidence.
    rows = since.order_by("-pk").values_list(
        "revision__text", "revision__comment__score__value", "value"
    )
    evidence = [*{text: (score, value) for text, score, value in rows[:_NEWEST]}.values()]
    evidence += [
        (learned[id], value)
        for id, value in labels.filter(pk__in=learned).values_list("pk", "value")
    ]
    lowest = community.review_threshold
    found = [pair for pair in evidence if pair[0] >= lowest]
    proof = lowest_proven([score for score, _ in found], [value for _, value in found], precision)
    return proof and replace(proof, threshold=max(proof.threshold, lowest))


def _has_stopped_holding(community: Community) -> bool:
    """Whether people overrule too many of its removals: of the last that were drawn, or of all."""
    removals = community.decisions.filter(
        by=None, copy_of=None, created_at__gt=community.earned_at or timezone.now()
    ).order_by("-created_at")
    is_drawn = Exists(Case.objects.filter(comment=OuterRef("comment"), kind=Case.Kind.TEACHING))
    rows = removals.values_list("comment__decision__by", "comment__decision__verdict", is_drawn)
    every = [(by, verdict == Verdict.KEEP, drawn) for by, verdict, drawn in rows[:_NEWEST]]
    checked = [is_kept for by, is_kept, drawn in every if by and drawn][:_LAST_CHECKS]
    return any(
        is_disproven(len(kept), sum(kept), community.earned_precision)
        for kept in (checked, [is_kept for _, is_kept, _ in every])
    )
