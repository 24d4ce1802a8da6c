"""Carry out decisions on a WordPress site.

What is remembered of a comment: `status`, as last seen; `before`, its status before Flagdesk
changed it, while that change stands; and `wanted`, while a change may be under way.
"""

from datetime import timedelta

from moderation.connectors.base import NOT_OURS
from moderation.connectors.http import Rejected
from moderation.connectors.reading import Json
from moderation.connectors.wordpress.client import APPROVED, ON_HOLD, SPAM, TRASH, Client
from moderation.connectors.wordpress.reader import Reader
from moderation.delivery.connector import Failure, Skipped
from moderation.models import Comment


class WordPress(Client):
    poll_every = timedelta(seconds=15)
    answers_keep = True

    def read(self) -> None:
        Reader(self).read()

    def remove(self, id: str, comment: Comment) -> None:
        if (there := self._find(id))["status"] in (SPAM, TRASH):
            return
        try:
            self._move(there, comment, TRASH)
        except Rejected as error:
            # The site has no trash, and deleting would be for good.
            if error.body.get("code") != "rest_trash_not_supported":
                raise
            self._move(there, comment, ON_HOLD)

    def hold(self, id: str, comment: Comment) -> None:
        there = self._find(id)
        if there["status"] == APPROVED or self._before(there, comment):
            self._move(there, comment, ON_HOLD)

    def show(self, id: str, comment: Comment) -> None:
        there = self._find(id)
        before = self._before(there, comment)
        if not before and there["status"] in (SPAM, TRASH):
            raise Skipped(NOT_OURS)
        # What waits for WordPress's own approval gets it only from a person.
        wanted = APPROVED if comment.decided_by_a_person else before
        self._move(there, comment, wanted or there["status"])

    def _find(self, id: str) -> Json:
        if not (there := self.comment(id)):
            raise Skipped("WordPress has deleted it for good.")
        return there

    def _before(self, there: Json, comment: Comment) -> str | None:
        """Return the status that Flagdesk took it from, unless staff have moved it since."""
        known = self.recall(comment)
        is_as_left = there["status"] in (known.get("status"), known.get("wanted"))
        return known.get("before") if is_as_left else None

    def _move(self, there: Json, comment: Comment, wanted: str) -> None:
        now, route = there["status"], f"comments/{there['id']}"
        before = self._before(there, comment) or now
        if now != wanted:
            self.remember(comment, status=now, before=before, wanted=wanted)
            if wanted == TRASH:
                moved = self.call("DELETE", route)
            else:
                # Unless they are sent back, WordPress replaces these with the caller's own.
                theirs = {name: there[name] for name in ("author_ip", "author_user_agent")}
                kept = {name: value for name, value in theirs.items() if value}
                moved = self.call("POST", route, {"status": wanted, **kept})
            if moved["status"] != wanted:
                raise Failure("WordPress left the comment's status as it was.")
        self.remember(comment, status=wanted, before=None if before == wanted else before)
