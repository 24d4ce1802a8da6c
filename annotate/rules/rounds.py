"""Show an admin the recent comments that seem to break a rule, and take their word on each."""

import uuid
from collections.abc import Mapping
from dataclasses import dataclass, replace

from annotate.rules.learn import examples_of, learn
from ml.serving.rules import RuleHead, Rules
from ml.text.duplicates import wording
from moderation.labels.standing import may_train
from moderation.models import Comment, Community, Member, Rule, RuleLabel
from moderation.record.locks import writing
from moderation.scoring.live_model import cascade_of

ROUND = 20
_RECENT = 1000
_LONGEST = 5000


@dataclass(frozen=True)
class Round:
    # The likeliest that nobody has spoken on, each with its chance.
    shown: list[tuple[Comment, float]]
    recent: int
    # Of the recent comments, those at or above the rule's threshold.
    flagged: int
    breaks: int
    fine: int


def next_round(rule: Rule) -> Round:
    recent = list(may_train(rule.community).select_related("current", "score")[:_RECENT])
    found = chances(rule.community, {rule.key: learn(rule)}, [one.revision.text for one in recent])
    known = examples_of(rule)
    spoken_on = set(map(wording, known))
    by_wording = {
        words: (comment, own[rule.key])
        for comment, own in zip(recent, found, strict=True)
        if (words := wording(comment.revision.text)) not in spoken_on
    }
    return Round(
        shown=sorted(by_wording.values(), key=lambda pair: -pair[1])[:ROUND],
        recent=len(recent),
        flagged=sum(own[rule.key] >= rule.threshold for own in found),
        breaks=sum(known.values()),
        fine=len(known) - sum(known.values()),
    )


def chances(
    community: Community, heads: Mapping[str, RuleHead], texts: list[str]
) -> list[dict[str, float]]:
    """Return each text's chance of breaking each rule, as the live model would give it."""
    live = cascade_of(community, community.live_model).remembering()
    results = replace(live, rules=Rules(heads), last=None).score(
        [text[:_LONGEST] for text in texts]
    )
    return [result.rules for result in results]


def save_round(member: Member, rule: Rule, shown: set[int], ticked: set[int]) -> int:
    """Store which of the revisions that were shown break the rule.

    A colleague's word stands. Return on how many it differs.
    """
    community, batch = member.community, uuid.uuid4()
    with writing(community.pk):
        own = may_train(community).filter(current__in=shown).values_list("current", flat=True)
        about = {"community": community, "key": rule.key, "by": member.user, "batch": batch}
        labels = [RuleLabel(revision_id=id, breaks=id in ticked, **about) for id in own]
        RuleLabel.objects.bulk_create(labels, ignore_conflicts=True)
        stored = community.rule_labels.filter(key=rule.key, revision__in=shown)
        return sum(one.breaks != (one.revision_id in ticked) for one in stored)


def last_round(member: Member, rule: Rule) -> uuid.UUID | None:
    own = member.community.rule_labels.filter(key=rule.key, by=member.user)
    return own.order_by("pk").values_list("batch", flat=True).last()


def undo_round(member: Member, batch: uuid.UUID) -> None:
    with writing(member.community_id):
        member.community.rule_labels.filter(batch=batch, by=member.user).delete()
