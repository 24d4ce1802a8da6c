"""What the connectors to forums and chats share. Each adds only its platform's own calls."""

from functools import partial
from typing import Any, ClassVar

from moderation.delivery.connector import Connector, Skipped
from moderation.models import Author, Comment, Decision, Event, Sanction, Status, Verdict
from moderation.web.private_links import private_link

REMOVE, HOLD, RESTORE = "Remove the comment", "Hold the comment", "Restore the comment"
KEEP, UNDO_KEEP, SUPPORT = "Keep the comment", "Undo the Keep", "Send the message of support"
NOT_OURS = "Flagdesk did not do that there, so it does not undo it."
_HIDDEN = (Status.HELD, Status.REMOVED)
_SANCTIONED = {
    Sanction.Kind.WARN: "The moderators of {} have given you a warning.",
    Sanction.Kind.MUTE: "The moderators of {} have muted you.",
    Sanction.Kind.BAN: "The moderators of {} have banned you.",
}


class PlatformConnector(Connector):
    # Begins the ids of its comments and authors, so that no other platform's are the same.
    prefix: ClassVar[str]
    # Whether a Keep has anything to answer there, such as a flag.
    answers_keep: ClassVar[bool] = False
    cannot_reach_the_banned: ClassVar[bool] = False

    def remove(self, id: str, comment: Comment) -> None:
        raise NotImplementedError

    def hold(self, id: str, comment: Comment) -> None:
        raise Skipped("The platform cannot hide a comment for a while, so it is still shown.")

    def show(self, id: str, comment: Comment) -> None:
        """Take back what Flagdesk did to the comment there, and act on a Keep."""
        raise NotImplementedError

    def write_to(self, author: Author, text: str, key: str) -> None:
        """Send a private message. `key` is the same when the same one is sent again."""
        raise Skipped("The platform has no private messages.")

    def impose(self, sanction: Sanction) -> None:
        """Mute or ban."""
        raise Skipped(f"The platform cannot {sanction.kind} anyone.")

    def lift(self, sanction: Sanction) -> None:
        raise Skipped(NOT_OURS)

    def task_for(self, event: Event) -> str | None:
        if event.sanction:
            return self._task_for_a_sanction(event.sanction, event.kind == Event.Kind.LIFTED)
        comment, decision = event.comment, event.decision
        if not (comment and comment.external_id.startswith(self.prefix)):
            return None
        if event.support:
            return SUPPORT
        if event.status in _HIDDEN:
            return REMOVE if event.status == Status.REMOVED else HOLD
        if not decision or event.status == Status.DELETED:
            return None
        is_undo = event.kind == Event.Kind.UNDONE
        if decision.verdict == Verdict.REMOVE or decision.previous_status in _HIDDEN:
            return RESTORE
        return (UNDO_KEEP if is_undo else KEEP) if self.answers_keep else None

    def carry_out(self, event: Event) -> str | None:
        if event.sanction:
            return self._sanction(event, event.sanction)
        comment, decision, task = event.comment, event.decision, self.task_for(event)
        assert comment
        if task == SUPPORT:
            if not decision or decision.undone_at:
                raise Skipped("The Keep was undone.")
            self._tell(comment.author, event.support or "", event)
            return None
        if comment.status != event.status and not (
            comment.is_shown and event.status not in _HIDDEN
        ):
            raise Skipped("The comment's status changed again first.")
        act = {REMOVE: self.remove, HOLD: self.hold}.get(task or "", self.show)
        act(comment.external_id.removeprefix(self.prefix), comment)
        if task == REMOVE and decision and _calls_for_a_statement(event, decision):
            said = "The moderators of {} have removed something that you wrote."
            return self._give_reasons(comment.author, said, "statement", decision.pk, event)
        return None

    def own_id(self, author: Author) -> str:
        return author.external_id.removeprefix(self.prefix)

    def recall(self, about: Author | Comment | Sanction) -> dict[str, Any]:
        states = self.connection.states.filter(subject=subject_of(about))
        return states.values_list("facts", flat=True).first() or {}

    def remember(self, about: Author | Comment | Sanction, **facts: Any) -> None:
        """Replace the stored facts. Call it before acting, in case that is cut short."""
        comment = about if isinstance(about, Comment) else None
        self.connection.states.update_or_create(
            subject=subject_of(about), defaults={"facts": facts, "comment": comment}
        )

    def _task_for_a_sanction(self, sanction: Sanction, is_lifted: bool) -> str | None:
        author, kind = sanction.author, sanction.kind
        if kind not in (Sanction.LASTING if is_lifted else _SANCTIONED) or author.erased:
            return None
        if not (
            author.external_id.startswith(self.prefix)
            # The first release gave authors no prefix.
            or author.comments.filter(external_id__startswith=self.prefix).exists()
        ):
            return None
        return f"Lift the author's {kind}" if is_lifted else f"{kind.capitalize()} the author"

    def _sanction(self, event: Event, sanction: Sanction) -> str | None:
        if event.kind == Event.Kind.LIFTED:
            self.lift(sanction)
            return None
        if not sanction.stands:
            raise Skipped("It was undone, or ran out, first.")
        said, page = _SANCTIONED[Sanction.Kind(sanction.kind)], "sanction-statement"
        if sanction.kind == Sanction.Kind.WARN:
            self._tell(sanction.author, self._reasons(said, page, sanction.pk), event)
            return None
        give_reasons = partial(self._give_reasons, sanction.author, said, page, sanction.pk, event)
        if sanction.kind == Sanction.Kind.BAN and self.cannot_reach_the_banned:
            left_out = None if self.recall(sanction) else give_reasons()
            self.impose(sanction)
            return left_out
        self.impose(sanction)
        return give_reasons()

    def _give_reasons(
        self, author: Author | None, said: str, page: str, id: int, event: Event
    ) -> str | None:
        try:
            self._tell(author, self._reasons(said, page, id), event)
        except Skipped as why:
            return f"The author was not given the reasons. {why}"
        return None

    def _reasons(self, said: str, page: str, id: int) -> str:
        opening = said.format(self.connection.community.name)
        return f"{opening} The reasons, and how to appeal: {private_link(page, id)}"

    def _tell(self, author: Author | None, text: str, event: Event) -> None:
        if not author or author.erased:
            raise Skipped("They are not known.")
        self.write_to(author, text, f"{event.number}-{event.created_at.timestamp()}")


def subject_of(about: Author | Comment | Sanction) -> str:
    return f"{about._meta.model_name} {about.pk}"


def _calls_for_a_statement(event: Event, decision: Decision) -> bool:
    """Whether it is a new removal, and the first of that author's that one key press made."""
    earlier = Decision.objects.filter(
        batch=decision.batch, pk__lt=decision.pk, comment__author=decision.comment.author_id
    )
    is_new = event.kind == Event.Kind.DECIDED and decision.previous_status != Status.REMOVED
    return is_new and not decision.undone_at and not earlier.exists()
