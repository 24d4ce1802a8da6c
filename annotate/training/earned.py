"""Earned automation: remove without review from the score that the labels have proven."""

from dataclasses import dataclass, replace

from django.db.models import Exists, OuterRef, Subquery
from django.utils import timezone

from annotate.analytics.forecast import Forecast, forecast
from annotate.models import TrainingRun
from ml.metrics.precision import Proof, is_disproven, lowest_proven
from moderation.alerts.notices import raise_notice
from moderation.communities.settings import change_settings
from moderation.labels.standing import standing_labels
from moderation.models import Case, Community, Label, Member, Notice, Score, Verdict
from moderation.record.admin_log import ITSELF, Area
from moderation.record.change import changing
from moderation.record.errors import Conflict
from moderation.record.locks import writing
from moderation.scoring.live_model import version_name

PRECISIONS = (0.9, 0.95, 0.98, 0.99)
_NEWEST = 4000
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
            community,
            member.user,
            Area.POLICY,
            earned_at=timezone.now(),
            earned_precision=precision,
            earned_threshold=proof.threshold,
            removal_cap=cap,
        )


def turn_off(member: Member) -> None:
    change_settings(
        member.community, member.user, Area.POLICY, earned_at=None, earned_threshold=None
    )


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
            raise_notice(change, Notice.Kind.UNEARNED, add=1)
        change_settings(
            community,
            ITSELF,
            Area.POLICY,
            earned_at=community.earned_at if proof else None,
            earned_threshold=proof.threshold if proof else None,
        )
        community.refresh_from_db()


def _proof(community: Community, precision: float) -> Proof | None:
    """Use the labels that the live version learned from, out of fold, and those given since."""
    live, labels = community.live_model, standing_labels(community)
    run = TrainingRun.objects.filter(version=live).first() if live else None
    scores = dict(run.results.get("flagged", [])) if run else {}
    learned_until = max([run.last_label, *scores]) if run else 0
    # By text, as training takes one label of each, and its repeats are evidence too.
    learned = {
        text: scores[id]
        for id, text in community.labels.filter(pk__in=scores).values_list("pk", "revision__text")
    }
    newest = labels.filter(pk__in=community.labels.order_by("-pk").values("pk")[:_NEWEST])
    score = Score.objects.filter(revision=OuterRef("revision"), model=version_name(live))
    rows = newest.exclude(source=Label.Source.CLUSTER).values_list(
        "pk", "revision__text", "value", Subquery(score.order_by("-pk").values("value")[:1])
    )
    evidence = [
        (found, value)
        for id, text, value, since in rows
        if (found := (since or 0) if id > learned_until else learned.get(text, 0))
        >= community.review_threshold
    ]
    proof = lowest_proven([one for one, _ in evidence], [one for _, one in evidence], precision)
    return proof and replace(proof, threshold=max(proof.threshold, community.review_threshold))


def _has_stopped_holding(community: Community) -> bool:
    """Whether people overrule too many of its removals: of the last that were drawn, or of all."""
    removals = community.decisions.filter(
        by=None, copy_of=None, hit=None, created_at__gt=community.earned_at or timezone.now()
    ).order_by("-created_at")
    is_drawn = Exists(Case.objects.filter(comment=OuterRef("comment"), kind=Case.Kind.TEACHING))
    rows = removals.values_list("comment__decision__by", "comment__decision__verdict", is_drawn)
    every = [(by, verdict == Verdict.KEEP, drawn) for by, verdict, drawn in rows[:_NEWEST]]
    checked = [is_kept for by, is_kept, drawn in every if by and drawn][:_LAST_CHECKS]
    return any(
        is_disproven(len(kept), sum(kept), community.earned_precision)
        for kept in (checked, [is_kept for _, is_kept, _ in every])
    )
