"""Read a Discourse forum's posts, flags and past decisions, a few pages at a time."""

from collections.abc import Iterable

from moderation.connectors.discourse.client import PREFIX, Forum, Json
from moderation.intake.incoming import Incoming
from moderation.intake.receive import receive
from moderation.intake.serializers import IncomingCommentSerializer
from moderation.labels.importing import import_labels
from moderation.models import Connection, Reason
from moderation.models.comment import TEXT_LENGTH
from moderation.record.errors import Refused
from moderation.reports.file import file_report

# By default Discourse allows an admin's keys 60 calls a minute.
_PAGES = 4
_PENDING = 0
# Discourse's "inappropriate" and "spam".
_REASONS = {4: "abuse", 8: "spam"}
_PAST = {"approved": True, "rejected": False}


class Reader:
    def __init__(self, forum: Forum) -> None:
        self.forum, self.community = forum, forum.connection.community
        self.progress = forum.connection.progress

    def read(self) -> None:
        # Each is a page; progress is saved after each, so that a rate limit loses none.
        for read_page in (self._posts, self._flags, self._past_decisions):
            for _ in range(_PAGES):
                more = read_page()
                Connection.objects.filter(pk=self.forum.connection.pk).update(
                    progress=self.progress
                )
                if not more:
                    break

    def _posts(self) -> bool:
        """Walk back from the newest post to the last one seen. The list has no private messages."""
        before = self.progress.get("before")
        posts = self.forum.call("GET", "/posts.json", before=before)["latest_posts"]
        ids = [post["id"] for post in posts]
        for post in sorted(posts, key=lambda post: post["id"]):
            # One at a time, so that a reply finds its parent.
            receive(self.community, _valid([self._post(post)]))
        if not before:
            self.progress["newest"] = max([*ids, self.progress.get("seen", 0)])
        more = bool(ids) and min(ids) > self.progress.get("seen", min(ids))
        self.progress |= (
            {"before": min(ids)} if more else {"before": None, "seen": self.progress["newest"]}
        )
        return more

    def _post(self, post: Json) -> Json:
        thread, above = str(post["topic_id"]), post.get("reply_to_post_number")
        parents = self.community.comments.filter(thread=thread, current__metadata__number=above)
        return {
            "id": f"{PREFIX}{post['id']}",
            "text": post.get("raw"),
            "author": post["username"],
            "thread": thread,
            "parent": above and parents.values_list("external_id", flat=True).first(),
            "url": f"{self.forum.connection.address.rstrip('/')}/p/{post['id']}",
            "created_at": post["created_at"],
            "edited_at": post["updated_at"],
            "metadata": {"number": post["post_number"]},
        }

    def _flags(self) -> bool:
        page, more = self._next_page("pending")
        names = _usernames(page)
        scores = {score["id"]: score for score in page.get("reviewable_scores", [])}
        for flagged in _public(page):
            for comment in receive(self.community, _valid([_flagged_post(flagged, names)])):
                for score in map(scores.__getitem__, flagged["reviewable_score_ids"]):
                    reporter = names.get(score["user_id"], "someone")
                    # Holding a post is done with a flag of our own.
                    is_ours = reporter.casefold() == self.forum.connection.username.casefold()
                    if score["status"] == _PENDING and not is_ours and not comment.erased:
                        reason = self._reason(score["score_type_id"])
                        file_report(
                            self.community, comment.external_id, reporter=reporter, reason=reason
                        )
        return more

    def _past_decisions(self) -> bool:
        if not (
            left := [status for status in _PAST if status not in self.progress.get("done", [])]
        ):
            return False
        page, more = self._next_page(left[0])
        posts = _valid(_flagged_post(flagged, _usernames(page)) for flagged in _public(page))
        # What was decided here, perhaps by the policy, must not come back as a label.
        ours = self.community.decisions.filter(comment__external_id__in=[post.id for post in posts])
        decided = set(ours.values_list("comment__external_id", flat=True))
        import_labels(self.community, [(p, _PAST[left[0]]) for p in posts if p.id not in decided])
        if not more:
            self.progress.setdefault("done", []).append(left[0])
        return True

    def _next_page(self, status: str) -> tuple[Json, bool]:
        offset = self.progress.get(status, 0)
        page = self.forum.flagged_posts(status, offset)
        more = "load_more_reviewables" in page["meta"]
        self.progress[status] = offset + len(page["reviewables"]) if more else 0
        return page, more

    def _reason(self, flag_type: int) -> Reason:
        reasons = {reason.slug: reason for reason in self.community.reasons.filter(retired=False)}
        return reasons.get(_REASONS.get(flag_type, "other")) or list(reasons.values())[-1]


def _public(page: Json) -> list[Json]:
    """Return the flagged posts that are not private messages, which have no category."""
    return [one for one in page["reviewables"] if one.get("category_id") and one.get("post_id")]


def _usernames(page: Json) -> dict[int, str]:
    return {user["id"]: user["username"] for user in page.get("users", [])}


def _flagged_post(flagged: Json, names: dict[int, str]) -> Json:
    return {
        "id": f"{PREFIX}{flagged['post_id']}",
        "text": flagged.get("raw"),
        "author": names.get(flagged.get("target_created_by_id", 0)),
        "thread": str(flagged["topic_id"]),
        "url": flagged.get("target_url"),
        "edited_at": flagged.get("post_updated_at"),
    }


def _valid(posts: Iterable[Json]) -> list[Incoming]:
    """Validate the posts, cutting any that is longer than Flagdesk allows."""
    with_text = [post | {"text": post["text"][:TEXT_LENGTH]} for post in posts if post["text"]]
    serializer = IncomingCommentSerializer(data=with_text, many=True)
    if not serializer.is_valid():
        raise Refused("A post is not in the expected form.")
    return list(serializer.validated_data)
