"""Answer an item, and make a label of what people agree on."""

from contextlib import suppress

from django.utils import timezone

from annotate.labelling.items import open_to, standing_items
from annotate.models import Answer, Item, LabellingJob
from moderation.cases.rank import open_case
from moderation.models import Case, Label, Member, Status, Verdict
from moderation.record.change import changing
from moderation.record.errors import Conflict
from moderation.record.locks import writing
from moderation.review.decide import decide
from moderation.review.undo import undo

Kind = LabellingJob.Kind


def take_item(member: Member, job_id: int | None, *, first: int | None = None) -> Item | None:
    """Claim the next item that needs the member; or `first`, if that one does."""
    with writing(member.community_id):
        items = open_to(member, job_id).select_related("job", "revision__comment")
        item = (items.filter(pk=first).first() if first else None) or items.first()
        claims = Answer.objects.filter(by=member.user, value=None, skipped=False)
        claims.filter(item__job__community=member.community).delete()
        if item:
            _record(member, item)
        return item


def answer(member: Member, item: Item, value: bool | None) -> str:
    """Record the answer, or a skip for None. Return what came of it, if more than a label."""
    with writing(member.community_id):
        if not open_to(member, item.job_id).filter(pk=item.pk).exists():
            raise Conflict("That comment no longer needed your answer.", cause="answered")
        _record(member, item, value=value, skipped=value is None)
        return conclude_if_answered(member, item)


def conclude_if_answered(member: Member, item: Item) -> str:
    """Make a label or a dispute of the item's answers, if it has as many as its job asks for."""
    given = list(item.answers.filter(value__isnull=False).values_list("value", flat=True))
    if len(given) < item.job.people:
        return ""
    if len(set(given)) == 1:
        return _conclude(member, item, Item.State.AGREED, bool(given[0]))
    Item.objects.filter(pk=item.pk).update(state=Item.State.DISPUTED)
    return "A colleague said otherwise, so an admin will settle it."


def settle(admin: Member, item: Item, value: bool) -> str:
    """Give a disputed item its label. Return what else came of it."""
    with writing(admin.community_id):
        if not standing_items().filter(pk=item.pk, state=Item.State.DISPUTED).exists():
            raise Conflict("That dispute is over already.", cause="settled")
        return _conclude(admin, item, Item.State.SETTLED, value)


def undo_answer(member: Member, item: Item) -> None:
    with writing(member.community_id):
        item.refresh_from_db()
        own = item.answers.filter(by=member.user, value__isnull=False)
        # The first answer to a second opinion is a decision, and is undone on the desk.
        is_first = item.checks and item.checks.by_id == member.user_id
        if item.state == Item.State.SETTLED or is_first or not own.delete()[0]:
            raise Conflict("That answer can no longer be undone.", cause="settled")
        Label.objects.filter(pk=item.label_id or 0).update(withdrawn_at=timezone.now())
        if item.decision:
            with suppress(Conflict):
                undo(member, item.decision.batch)
        item.state, item.value, item.label, item.decision = Item.State.OPEN, None, None, None
        item.save()


def _record(member: Member, item: Item, value: bool | None = None, skipped: bool = False) -> None:
    fields = {"value": value, "skipped": skipped, "at": timezone.now()}
    item.answers.update_or_create(by=member.user, defaults=fields)


def _conclude(member: Member, item: Item, state: Item.State, value: bool) -> str:
    kind = item.job.kind
    item.state, item.value = state, value
    # A second opinion's label is the decision's own.
    if kind != Kind.SECOND_OPINION:
        item.label = member.community.labels.create(
            revision=item.revision,
            value=value,
            source=Label.Source.ANNOTATION,
            by=member.user,
            chance=item.chance,
            trains_only=kind == Kind.TEACH,
        )
    verdict = Verdict.REMOVE if value else Verdict.KEEP
    said = _mend(member, item, verdict) if item.job.is_second_opinions else ""
    item.save()
    return said


def _mend(member: Member, item: Item, verdict: Verdict) -> str:
    """Put right the mistake that a second opinion found, if any, and say what was done."""
    if not item.checks or verdict == item.checks.verdict:
        return ""
    comment = member.community.comments.get(pk=item.revision.comment_id)
    if comment.open_case:
        return "The comment is waiting in the queue, and is decided there."
    if comment.status == Status.DELETED:
        return "The platform has deleted the comment."
    if (comment.current_id, comment.decision_id) == (item.revision_id, item.checks_id):
        item.decision = decide(member, {comment.pk: comment.version}, verdict)[0]
        return f"The comment is {'removed' if verdict == Verdict.REMOVE else 'restored'}."
    if comment.decision_id:
        return "The comment has been decided since, and that stands."
    with changing(member.community) as change:
        open_case(change, change.comment(comment.pk), Case.Cause.SPOT_CHECK, item.revision_id)
    return "The comment has changed since, so it is in the queue."
