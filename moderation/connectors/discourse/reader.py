"""Read a Discourse forum's posts, flags and past decisions, a few pages at a time."""

import re
from contextlib import suppress

from moderation.connectors.discourse.client import PLACEHOLDER, Client
from moderation.connectors.reading import Json, adopt, incoming, person, read_pages, report
from moderation.delivery.connector import Skipped
from moderation.intake.incoming import Incoming
from moderation.intake.receive import receive
from moderation.labels.importing import import_labels

# By default Discourse allows an admin's keys 60 calls a minute.
_PAGES = 4
_PENDING = 0
# Discourse's "inappropriate", "spam" and "illegal". Off topic, say, is not about what was written.
_REASONS = {4: "abuse", 8: "spam", 10: "other"}
_PAST = {"approved": True, "rejected": False}


class Reader:
    def __init__(self, forum: Client) -> None:
        self.forum, self.connection = forum, forum.connection
        self.community, self.progress = self.connection.community, self.connection.progress

    def read(self) -> None:
        read_pages(self.connection, self._posts, _PAGES)
        read_pages(self.connection, self._flags, _PAGES)
        # A page of these may take a call for each post.
        read_pages(self.connection, self._past_decisions, 1)

    def _posts(self) -> bool:
        """Walk back from the newest post to the last one seen."""
        before = self.progress.get("before")
        posts = self.forum.call("GET", "/posts.json", before=before)["latest_posts"]
        ids = [post["id"] for post in posts]
        for post in sorted(posts, key=lambda post: post["id"]):
            # One at a time, so that a reply finds its parent.
            if sent := self._incoming(post):
                receive(self.community, [sent])
        if not before:
            self.progress["newest"] = max([*ids, self.progress.get("seen", 0)])
        more = bool(ids) and min(ids) > self.progress.get("seen", min(ids))
        self.progress |= (
            {"before": min(ids)} if more else {"before": None, "seen": self.progress["newest"]}
        )
        return more

    def _flags(self) -> bool:
        page, more = self._next_page("pending")
        users = _by_id(page, "users")
        for flagged, sent in self._flagged_posts(page):
            receive(self.community, [sent])
            for score in _scores(page, flagged):
                user = users.get(score["user_id"])
                if user and score["status"] == _PENDING and not self.forum.is_us(user):
                    reason = _REASONS.get(score["score_type_id"], "other")
                    report(
                        self.community, sent.id, self._person(user["id"], user["username"]), reason
                    )
        return more

    def _past_decisions(self) -> bool:
        done = self.progress.setdefault("done", [])
        if not (status := next((one for one in _PAST if one not in done), None)):
            return False
        page, more = self._next_page(status)
        judged = [
            sent
            for flagged, sent in self._flagged_posts(page)
            # What was decided here, perhaps by the policy, must not come back as a label.
            if not self.community.decisions.filter(comment__external_id=sent.id).exists()
            and self._says_so_of_this_text(page, flagged, _PAST[status])
        ]
        import_labels(self.community, [(sent, _PAST[status]) for sent in judged])
        done += [] if more else [status]
        return True

    def _says_so_of_this_text(self, page: Json, flagged: Json, agreed: bool) -> bool:
        """Whether staff kept the text as it reads today, or took it down for what it says."""
        is_about_the_words = any(one["score_type_id"] in _REASONS for one in _scores(page, flagged))
        if flagged["post_version"] != 1 or not is_about_the_words:
            return False
        if not agreed:
            return not flagged.get("deleted_at")
        with suppress(Skipped):
            post = self.forum.call("GET", f"/posts/{flagged['post_id']}.json")
            return bool(post["hidden"] or post["deleted_at"]) and not post["user_deleted"]
        return False

    def _next_page(self, status: str) -> tuple[Json, bool]:
        offset = self.progress.get(status, 0)
        page = self.forum.flagged_posts(status, offset)
        more = "load_more_reviewables" in page["meta"]
        self.progress[status] = offset + len(page["reviewables"]) if more else 0
        return page, more

    def _flagged_posts(self, page: Json) -> list[tuple[Json, Incoming]]:
        users, topics = _by_id(page, "users"), _by_id(page, "topics")

        def as_a_post(flagged: Json) -> Json:
            author = users.get(flagged.get("target_created_by_id", 0), {})
            number = re.search(rf"/{flagged['topic_id']}/(\d+)$", flagged.get("target_url") or "")
            return flagged | {
                "id": flagged["post_id"],
                "post_number": int(number[1]) if number else 1,
                "topic_title": topics.get(flagged["topic_id"], {}).get("title"),
                "user_id": author.get("id"),
                "username": author.get("username"),
                "created_at": flagged.get("target_created_at"),
                "updated_at": flagged.get("post_updated_at"),
            }

        posts = (one for one in page["reviewables"] if one.get("post_id"))
        return [(one, sent) for one in posts if (sent := self._incoming(as_a_post(one)))]

    def _incoming(self, post: Json) -> Incoming | None:
        channel = self.forum.public_category(post.get("category_id"))
        if not channel or post.get("raw") == PLACEHOLDER:
            return None
        thread, above = str(post["topic_id"]), post.get("reply_to_post_number")
        parents = self.community.comments.filter(thread=thread, current__metadata__number=above)
        title = post["topic_title"] if post["post_number"] == 1 else None
        return incoming(
            {
                "id": f"{self.forum.prefix}{post['id']}",
                "text": "\n\n".join(filter(None, [title, post.get("raw")])),
                "author": post["user_id"] and self._person(post["user_id"], post["username"]),
                "channel": channel,
                "thread": thread,
                "parent": above and parents.values_list("external_id", flat=True).first(),
                "url": f"{self.connection.address.rstrip('/')}/p/{post['id']}",
                "created_at": post["created_at"],
                "edited_at": post["updated_at"],
                "metadata": {"number": post["post_number"]},
            }
        )

    def _person(self, id: int, name: str) -> Json:
        adopt(self.community, self.forum.prefix, name, f"{self.forum.prefix}{id}")
        return person(f"{self.forum.prefix}{id}", name)


def _by_id(page: Json, kind: str) -> dict[int, Json]:
    return {one["id"]: one for one in page.get(kind, [])}


def _scores(page: Json, flagged: Json) -> list[Json]:
    return list(map(_by_id(page, "reviewable_scores").__getitem__, flagged["reviewable_score_ids"]))
