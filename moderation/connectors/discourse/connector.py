"""Carry out decisions on a Discourse forum.

No post is ever left hidden. The forum would destroy it after 30 days, a first post with its whole
topic, and show it again if its author edited it. So a reply is deleted, which staff can undo, and
a first post has its text replaced.
"""

from contextlib import suppress
from datetime import datetime, timedelta

from django.utils import timezone

from moderation.connectors.base import NOT_OURS
from moderation.connectors.discourse.client import PLACEHOLDER, Client
from moderation.connectors.discourse.reader import Reader
from moderation.connectors.http import Rejected
from moderation.connectors.reading import Json, read_pages
from moderation.delivery.connector import Failure, Skipped
from moderation.models import Author, Comment, Connection, Sanction, Status
from moderation.web.private_links import private_link

# For each sanction: the call, its parameter for the end, and the fields that say what stands.
_PENALTIES = {
    "mute": ("silence", "silenced_till", "silenced_till", "silenced_by"),
    "ban": ("suspend", "suspend_until", "suspended_till", "suspended_by"),
}
_FOR_EVER = datetime.fromisoformat("3000-01-01T00:00Z")
_RESCUED_AT_ONCE = 2


class Discourse(Client):
    poll_every = timedelta(seconds=30)
    answers_keep = True

    def read(self) -> None:
        try:
            Reader(self).read()
        except Skipped:
            raise Failure("The forum has no list of posts or flags there.") from None
        if self.connection.mode == Connection.Mode.LIVE:
            read_pages(self.connection, self._rescue_a_hidden_post, _RESCUED_AT_ONCE)

    def remove(self, id: str, comment: Comment) -> None:
        post = self._post(id)
        if post["post_number"] == 1:
            self._answer_flags(
                post, "agree_and_keep_hidden" if post["hidden"] else "agree_and_keep"
            )
            self._replace(post, comment)
        elif not post["deleted_at"] and not self._answer_flags(post, "delete_and_agree"):
            self.call("DELETE", f"/posts/{id}.json")

    def hold(self, id: str, comment: Comment) -> None:
        post = self._post(id)
        if post["post_number"] == 1:
            self._replace(post, comment)
        elif not post["deleted_at"]:
            self.call("DELETE", f"/posts/{id}.json")

    def show(self, id: str, comment: Comment) -> None:
        post, done = self._post(id), self.recall(comment)
        if post["deleted_at"] and not self.is_us(post.get("deleted_by")):
            raise Skipped(NOT_OURS)
        if post["deleted_at"]:
            self.call("PUT", f"/posts/{id}/recover")
        if done.get("revision") and post["raw"] == PLACEHOLDER:
            self.call("PUT", f"/posts/{id}/revisions/{done['revision']}/revert")
        if done.get("locked"):
            self.call("PUT", f"/posts/{id}/locked", locked="false")
        if done:
            self.remember(comment)
        if comment.decided_by_a_person:
            self._answer_flags(post, "disagree_and_restore" if post["hidden"] else "disagree")
        # Members' flags had hidden it, and were answered when Flagdesk deleted it.
        if post["deleted_at"] and self.call("GET", f"/posts/{id}.json")["hidden"]:
            self.call("PUT", f"/posts/{id}/unhide")

    def write_to(self, author: Author, text: str, key: str) -> None:
        private = {"archetype": "private_message", "title": "A message from the moderators"}
        name = self._user(author)["username"]
        try:
            self.call("POST", "/posts.json", target_recipients=name, raw=text, **private)
        except Rejected as error:
            if error.status != 422:
                raise
            raise Skipped("The forum would not take a message for them.") from None

    def impose(self, sanction: Sanction) -> None:
        user, until = self._user(sanction.author), sanction.until or _FOR_EVER
        penalty, parameter, end, by = _PENALTIES[sanction.kind]
        if _ends(user, end) and self.is_us(user.get(by)):
            self.call("PUT", f"/admin/users/{user['id']}/un{penalty}.json")
        elif standing := _ends(user, end):
            if standing >= until:
                raise Skipped(f"The forum's staff have given them a longer {sanction.kind}.")
            raise Failure(f"The staff's own {sanction.kind} stands. This follows when it ends.")
        # The reason can be public, so the private link goes in the message.
        told = {
            parameter: until.isoformat(),
            "reason": sanction.reason[:300],
            "message": private_link("sanction-statement", sanction.pk),
        }
        self.call("PUT", f"/admin/users/{user['id']}/{penalty}.json", **told)

    def lift(self, sanction: Sanction) -> None:
        user, (penalty, _, end, by) = self._user(sanction.author), _PENALTIES[sanction.kind]
        if _ends(user, end):
            if not self.is_us(user.get(by)):
                raise Skipped(NOT_OURS)
            self.call("PUT", f"/admin/users/{user['id']}/un{penalty}.json")

    def _post(self, id: str) -> Json:
        post: Json = self.call("GET", f"/posts/{id}.json")
        topic = self.call("GET", f"/t/{post['topic_id']}.json")
        if not self.public_category(topic.get("category_id")):
            raise Skipped("It is in a category that is not public, which Flagdesk leaves alone.")
        return post

    def _user(self, author: Author) -> Json:
        id = self.own_id(author)
        # The first release knew them by a name, which may have changed.
        if id == author.external_id:
            post = author.comments.filter(external_id__startswith=self.prefix).latest("pk")
            path = f"/posts/{post.external_id.removeprefix(self.prefix)}.json"
            id = self.call("GET", path)["user_id"]
        return dict(self.call("GET", f"/admin/users/{id}.json"))

    def _replace(self, post: Json, comment: Comment) -> None:
        """Lock a first post, and move its text and title into a revision that only staff see."""
        path, done = f"/posts/{post['id']}", self.recall(comment)
        if post["deleted_at"]:
            return
        if post["raw"] != PLACEHOLDER:
            done = {
                "revision": post["version"] + 1,
                "locked": done.get("locked") or not post.get("locked"),
            }
            self.remember(comment, **done)
            self.call("PUT", f"{path}/locked", locked="true")
            # A reason that differs from the last one makes a new revision.
            edit = {"post[raw]": PLACEHOLDER, "post[edit_reason]": f"Hidden ({done['revision']})"}
            title = f"The moderators have hidden topic {post['topic_id']}"
            self.call("PUT", f"{path}.json", title=title, **edit)
        if done and not done.get("is_out_of_sight"):
            self.call("PUT", f"{path}/revisions/{done['revision']}/hide")
            self.remember(comment, **done, is_out_of_sight=True)
        if post["hidden"]:
            self.call("PUT", f"{path}/unhide")

    def _answer_flags(self, post: Json, action: str) -> bool:
        """Answer the post's pending flags, and return whether it had any."""
        # The post's own `reviewable_id` may be that of its wait in the approval queue.
        offset = 0
        while True:
            page = self.flagged_posts("pending", offset, topic_id=post["topic_id"])
            for one in page["reviewables"]:
                if one.get("post_id") == post["id"]:
                    self.call(
                        "PUT", f"/review/{one['id']}/perform/{action}?version={one['version']}"
                    )
                    return True
            if "load_more_reviewables" not in page["meta"]:
                return False
            offset += len(page["reviewables"])

    def _rescue_a_hidden_post(self) -> bool:
        """Look at the next post that is held or removed, in case the first release hid it."""
        progress = self.connection.progress
        if (after := progress.get("rescued", 0)) is None:
            return False
        comment = (
            self.connection.community.comments.filter(
                external_id__startswith=self.prefix,
                status__in=[Status.HELD, Status.REMOVED],
                pk__gt=after,
            )
            .order_by("pk")
            .first()
        )
        if comment:
            id = comment.external_id.removeprefix(self.prefix)
            with suppress(Skipped):
                if self.call("GET", f"/posts/{id}.json")["hidden"]:
                    self.hold(id, comment)
        progress["rescued"] = comment and comment.pk
        return comment is not None


def _ends(user: Json, field: str) -> datetime | None:
    """Return the end of their penalty, if one stands."""
    end = datetime.fromisoformat(user[field]) if user.get(field) else None
    return end if end and end > timezone.now() else None
