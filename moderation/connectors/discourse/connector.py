"""Carry out decisions on a Discourse forum."""

from collections.abc import Iterator
from contextlib import contextmanager
from datetime import timedelta
from functools import cached_property
from urllib.parse import quote

from moderation.connectors.discourse.client import PREFIX, Forum, Json
from moderation.connectors.discourse.reader import Reader
from moderation.connectors.http import HttpConnector, Rejected
from moderation.connectors.sanctions import sanction_task, warning
from moderation.connectors.support import SEND_SUPPORT, supported_author
from moderation.delivery.connector import Failure
from moderation.models import Event, Sanction, Status, Verdict
from moderation.record.errors import Refused
from moderation.web.private_links import private_link

_INAPPROPRIATE = 4
_PENALTIES = {"mute": ("silence", "silenced_till"), "ban": ("suspend", "suspend_until")}
_FOR_EVER = "3000-01-01"
_HIDDEN = (Status.HELD, Status.REMOVED)
REMOVE, HOLD, RESTORE, KEEP = (
    "Delete the post",
    "Hide the post",
    "Restore the post",
    "Reject the post's flags",
)


class Discourse(HttpConnector):
    poll_every = timedelta(seconds=30)

    @cached_property
    def _forum(self) -> Forum:
        return Forum(self.connection, self.request)

    def poll(self) -> None:
        with _expecting_discourse():
            Reader(self._forum).read()

    def task_for(self, event: Event) -> str | None:
        if event.sanction:
            return sanction_task(event, PREFIX)
        if not event.comment or not _post_id(event).isdecimal() or event.status == Status.DELETED:
            return None
        if event.support:
            return SEND_SUPPORT
        if event.status in _HIDDEN:
            return REMOVE if event.status == Status.REMOVED else HOLD
        if not (decision := event.decision):
            return None
        # Only what was hidden from here is restored, never what the forum's own staff deleted.
        if event.kind == Event.Kind.UNDONE:
            return RESTORE if decision.verdict == Verdict.REMOVE else None
        if decision.verdict == Verdict.REMOVE:
            return REMOVE
        return RESTORE if decision.previous_status in _HIDDEN else KEEP

    def carry_out(self, event: Event) -> None:
        steps = {REMOVE: self._remove, HOLD: self._hold, RESTORE: self._restore, KEEP: self._keep}
        try:
            with _expecting_discourse():
                if event.sanction:
                    self._sanction(event.sanction, lifted=event.kind == Event.Kind.LIFTED)
                elif event.support:
                    if name := supported_author(event):
                        self._write_to(name, "A message from the moderators", event.support)
                else:
                    post = self._forum.call("GET", f"/posts/{_post_id(event)}.json")
                    steps[self.task_for(event) or KEEP](post)
        except Rejected as error:
            # What is gone for good needs nothing, and nor does a user who has that penalty.
            if error.status != 404 and not (event.sanction and error.status == 409):
                raise

    def _sanction(self, sanction: Sanction, *, lifted: bool) -> None:
        name = sanction.author.external_id
        if sanction.kind == Sanction.Kind.WARN:
            self._write_to(name, "A warning from the moderators", warning(sanction))
            return
        user = self._forum.call("GET", f"/u/{quote(name, safe='')}.json")["user"]["id"]
        penalty, end = _PENALTIES[sanction.kind]
        if lifted:
            self._forum.call("PUT", f"/admin/users/{user}/un{penalty}.json")
        else:
            until = sanction.until.isoformat() if sanction.until else _FOR_EVER
            # The reason can be public, so the private link goes in the message.
            told = {
                "reason": sanction.reason[:300],
                "message": private_link("sanction-statement", sanction.pk),
            }
            self._forum.call("PUT", f"/admin/users/{user}/{penalty}.json", **{end: until}, **told)

    def _write_to(self, name: str, title: str, text: str) -> None:
        private = {"archetype": "private_message", "target_recipients": name}
        self._forum.call("POST", "/posts.json", **private, title=title, raw=text)

    def _remove(self, post: Json) -> None:
        if post["deleted_at"]:
            return
        if post["post_number"] > 1:
            if not self._review(post, "delete_and_agree"):
                self._forum.call("DELETE", f"/posts/{post['id']}.json")
            return
        # Deleting a topic's first post would take everyone's replies with it.
        action = "agree_and_keep_hidden" if post["hidden"] else "agree_and_hide"
        if not self._review(post, action) and not post["hidden"]:
            self._flag(post, take_action="true")

    def _hold(self, post: Json) -> None:
        self._recover(post)
        if not post["hidden"]:
            self._flag(post, queue_for_review="true")

    def _restore(self, post: Json) -> None:
        self._recover(post)
        if not self._keep(post) and post["hidden"]:
            self._forum.call("PUT", f"/posts/{post['id']}/unhide")

    def _keep(self, post: Json) -> bool:
        return self._review(post, "disagree_and_restore" if post["hidden"] else "disagree")

    def _recover(self, post: Json) -> None:
        if post["deleted_at"] and not post["user_deleted"]:
            self._forum.call("PUT", f"/posts/{post['id']}/recover")

    def _flag(self, post: Json, **how: str) -> None:
        flag = {"id": post["id"], "post_action_type_id": _INAPPROPRIATE, **how}
        self._forum.call("POST", "/post_actions.json", **flag)

    def _review(self, post: Json, action: str) -> bool:
        """Answer the post's pending flags, and return whether it had any."""
        if not post.get("reviewable_score_pending_count"):
            return False
        path = f"/review/{post['reviewable_id']}"
        version = self._forum.call("GET", f"{path}.json")["reviewable"]["version"]
        self._forum.call("PUT", f"{path}/perform/{action}?version={version}")
        return True


def _post_id(event: Event) -> str:
    assert event.comment
    id = event.comment.external_id
    return id.removeprefix(PREFIX) if id.startswith(PREFIX) else ""


@contextmanager
def _expecting_discourse() -> Iterator[None]:
    try:
        yield
    except (AttributeError, KeyError, Refused, TypeError) as error:
        raise Failure("The forum's answer is not in the form that Discourse gives.") from error
