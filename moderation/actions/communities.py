"""Create a community, and change its policy and lists."""

from typing import Any

from django.core.exceptions import ValidationError
from django.db import transaction
from django.utils.translation import gettext_noop

from moderation.actions.change import changing
from moderation.actions.locks import writing
from moderation.errors import Refused
from moderation.models import Community, Event, Member, Reason, Rule, User

OFFERED_REMOVAL = 0.8
FIRST_REASONS = {
    "abuse": gettext_noop("Abuse or harassment"),
    "hate": gettext_noop("Hate against a group"),
    "threat": gettext_noop("A threat of violence"),
    "spam": gettext_noop("Spam"),
    "other": gettext_noop("Something else"),
}


@transaction.atomic
def create_community(
    slug: str, name: str = "", *, admin: User | None = None, **more: Any
) -> Community:
    community = Community(slug=slug, name=name or slug, **more)
    try:
        community.full_clean(exclude=[f.name for f in Community._meta.fields if f.null])
    except ValidationError as error:
        field, messages = next(iter(error.message_dict.items()))
        raise Refused(messages[0], field) from None
    community.save()
    Reason.objects.bulk_create(
        Reason(community=community, slug=slug, title=title, urgent=slug == "threat")
        for slug, title in FIRST_REASONS.items()
    )
    if admin:
        community.members.create(user=admin, role=Member.Role.ADMIN)
    return community


def change_settings(member: Member, **values: Any) -> None:
    """Set fields of the community. The log names them, and gives the value of each number."""
    with changing(member.community) as change:
        Community.objects.filter(pk=member.community_id).update(**values)
        details = {name: "changed" if isinstance(v, str) else v for name, v in values.items()}
        change.log(Event.Kind.POLICY_CHANGED, by=member.user, details=details)


def offer_automatic_removal(member: Member) -> None:
    """Unless the policy is already set to remove. Its thresholds stay in order."""
    if (community := member.community).remove_threshold is None:
        lower = (community.review_threshold, community.hold_threshold or 0)
        change_settings(member, remove_threshold=max(OFFERED_REMOVAL, *lower))


def add_rule(community: Community, title: str, text: str = "") -> Rule:
    """The rule takes the lowest free number, which is its key on the desk."""
    with writing(community.pk):
        taken = set(community.rules.filter(retired=False).values_list("number", flat=True))
        number = min(set(range(1, len(taken) + 2)) - taken)
        return community.rules.create(number=number, title=title, text=text)


def reword_rule(rule: Rule, title: str, text: str) -> None:
    with writing(rule.community_id):
        if Rule.objects.filter(pk=rule.pk, retired=False).update(retired=True):
            rule.community.rules.create(number=rule.number, title=title, text=text)


def retire_rule(community: Community, rule_id: int) -> None:
    community.rules.filter(pk=rule_id).update(retired=True)


def save_reason(community: Community, slug: str, title: str, urgent: bool) -> None:
    fields = {"title": title, "urgent": urgent, "retired": False}
    community.reasons.update_or_create(slug=slug, defaults=fields)


def retire_reason(community: Community, reason_id: int) -> None:
    with writing(community.pk):
        if not community.reasons.filter(retired=False).exclude(pk=reason_id).exists():
            raise Refused("Reporters need at least one reason to pick.")
        community.reasons.filter(pk=reason_id).update(retired=True)


def watch(community: Community, phrase: str, holds: bool) -> None:
    community.watch_list.update_or_create(phrase=phrase, defaults={"holds": holds})


def unwatch(community: Community, phrase_id: int) -> None:
    community.watch_list.filter(pk=phrase_id).delete()
