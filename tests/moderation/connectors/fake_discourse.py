"""A Discourse forum, as its source says that one answers. Each rule names where it stands."""

import re
from urllib.parse import parse_qsl, urlsplit

from tests.endpoint import Endpoint

KEY, BOT = "secret-key", "flagdesk"
STATUSES = {"pending": 0, "approved": 1, "rejected": 2}
PUBLIC, STAFF_ONLY = 4, 3
NOT_FOUND = 404, {"error_type": "not_found"}
THEN = "2026-01-01T00:00:00.000Z"
PENALTIES = {
    "suspend": ("suspend_until", "suspended_till", "suspended_by"),
    "silence": ("silenced_till", "silenced_till", "silenced_by"),
}


class Discourse(Endpoint):
    is_down = False

    def __init__(self):
        super().__init__()
        self.posts, self.topics, self.reviewables, self.messages = {}, {}, {}, []
        self.users = {
            id: {"id": id, "username": name}
            for id, name in enumerate([BOT, "tom", "rita", "staff"], 1)
        }

    def post(self, raw, title=None, category=PUBLIC, **more):
        """With a title, or in another category, it begins a topic. Otherwise it is a reply."""
        id = len(self.posts) + 1
        topic = 100 + id if title or category != PUBLIC else 7
        self.topics.setdefault(
            topic, {"id": topic, "title": title or "Hi", "category_id": category}
        )
        self.posts[id] = {
            **dict.fromkeys(("created_at", "updated_at"), THEN),
            **dict.fromkeys(("deleted_at", "reply_to_post_number")),
            **dict.fromkeys(("hidden", "user_deleted", "locked"), False),
            "id": id,
            "raw": raw,
            "user_id": 2,
            "topic_id": topic,
            "version": 1,
            "post_number": 1 if title else id + 1,
            "revisions": {},
            **more,
        }
        return self.posts[id]

    def flag(self, post, by=3, type=4, status="pending"):
        review = self.reviewables.setdefault(post["id"], {"version": 0, "scores": []})
        review["status"] = status
        review["scores"].append({"user_id": by, "score_type_id": type})
        review["version"] += 1

    def author_edits(self, post, raw):
        # post_guardian.rb: not once it is deleted or locked. post_revisor.rb: an edit unhides it.
        if not (post["deleted_at"] or post["locked"]):
            self._revise(post, raw)
            post["hidden"] = False

    def a_month_passes(self):
        # destroy_old_hidden_posts.rb, and post_destroyer.rb for the topic of a first post.
        for hidden in [
            one for one in self.posts.values() if one["hidden"] and not one["deleted_at"]
        ]:
            for post in self.posts.values():
                with_its_topic = (
                    hidden["post_number"] == 1 and post["topic_id"] == hidden["topic_id"]
                )
                if post is hidden or with_its_topic:
                    post |= {"deleted_at": THEN, "deleted_by": {"username": "system"}}

    def is_public(self, post, text):
        """Whether a visitor can read the text, in the post, its title or its history."""
        history = [one["raw"] for one in post["revisions"].values() if not one["hidden"]]
        shown = [post["raw"], self.topics[post["topic_id"]]["title"], *history]
        return not (post["hidden"] or post["deleted_at"]) and text in shown

    def answer(self, call):
        url = urlsplit(call.path)
        given = dict(parse_qsl(url.query) + parse_qsl(call.body.decode()))
        if self.is_down:
            return 503, None
        if (call.headers["Api-Key"], call.headers["Api-Username"]) != (KEY, BOT):
            return 403, {"errors": ["invalid_access"]}
        routes = {
            r"GET /posts\.json": self._latest,
            r"GET /posts/(\d+)\.json": self._show,
            r"PUT /posts/(\d+)\.json": self._update,
            r"DELETE /posts/(\d+)\.json": self._destroy,
            r"PUT /posts/(\d+)/(recover|unhide|locked)": self._switch,
            r"PUT /posts/(\d+)/revisions/(\d+)/(hide|revert)": self._on_a_revision,
            r"POST /posts\.json": self._message,
            r"GET /t/(\d+)\.json": lambda _, id: (200, self.topics[id]),
            r"GET /c/(\d+)/show\.json": self._category,
            r"GET /admin/users/(\d+)\.json": self._user,
            r"PUT /admin/users/(\d+)/(un)?(\w+)\.json": self._penalise,
            r"GET /review\.json": self._index,
            r"PUT /review/(\d+)/perform/(\w+)": self._perform,
        }
        # There is no route to flag: post_guardian.rb would refuse a second flag from one user.
        for pattern, handle in routes.items():
            if match := re.fullmatch(pattern, f"{call.method} {url.path}"):
                return handle(given, *(int(g) if g and g.isdigit() else g for g in match.groups()))
        return 404, {}

    def _serialized(self, post):
        # post_serializer.rb gives the post's first reviewable of any kind, here its approval.
        own = {name: value for name, value in post.items() if name != "revisions"}
        return own | {"username": self.users[post["user_id"]]["username"], "reviewable_id": 9999}

    def _latest(self, given):
        shown = [
            self._serialized(post)
            | {"topic_title": topic["title"], "category_id": topic["category_id"]}
            for post in reversed(self.posts.values())
            if (topic := self.topics[post["topic_id"]])["category_id"]
            if not post["hidden"] and not post["deleted_at"]
            if post["id"] < int(given.get("before", 10**9))
        ]
        return 200, {"latest_posts": shown[:50]}

    def _show(self, _, id):
        return (200, self._serialized(self.posts[id])) if id in self.posts else NOT_FOUND

    def _category(self, _, id):
        return 200, {"category": {"name": "General", "read_restricted": id == STAFF_ONLY}}

    def _revise(self, post, raw, title=None):
        topic = self.topics[post["topic_id"]]
        post["version"] += 1
        post["revisions"][post["version"]] = {
            "raw": post["raw"],
            "title": topic["title"],
            "hidden": False,
        }
        post |= {"raw": raw, "updated_at": f"2026-01-01T00:{post['version']:02}:00.000Z"}
        topic["title"] = title or topic["title"]

    def _update(self, given, id):
        self._revise(self.posts[id], given["post[raw]"], given.get("title"))
        return 200, {}

    def _on_a_revision(self, _, id, number, how):
        if not (revision := self.posts[id]["revisions"].get(number)):
            return NOT_FOUND
        if how == "hide":
            revision["hidden"] = True
        else:
            self._revise(self.posts[id], revision["raw"], revision["title"])
        return 200, None

    def _destroy(self, _, id):
        if self.posts[id]["post_number"] == 1:
            return 403, {}
        self.posts[id] |= {"deleted_at": THEN, "deleted_by": {"username": BOT}}
        return 200, None

    def _switch(self, given, id, how):
        post = self.posts[id]
        if how == "locked":
            post["locked"] = given["locked"] == "true"
        elif post[field := "hidden" if how == "unhide" else "deleted_at"]:
            post[field] = False if how == "unhide" else None
        else:
            return 403, {}
        return 200, None

    def _message(self, given):
        if given["target_recipients"] not in [one["username"] for one in self.users.values()]:
            return 422, {}
        self.messages.append(given["raw"])
        return 200, {}

    def _user(self, _, id):
        return (200, self.users[id]) if id in self.users else NOT_FOUND

    def _penalise(self, given, id, lifts, penalty):
        user, (parameter, end, by) = self.users[id], PENALTIES[penalty]
        # users_controller.rb: a second one is a conflict, and lifting asks not whose it was.
        if user.get(end) and not lifts:
            return 409, {}
        user |= {end: None} if lifts else {end: given[parameter], by: {"username": BOT}}
        return 200, {}

    def _index(self, given):
        ids = [
            id
            for id, one in self.reviewables.items()
            if one["status"] == given["status"]
            if int(given.get("topic_id", 0)) in (0, self.posts[id]["topic_id"])
        ]
        page = ids[int(given["offset"]) :][:10]
        more = {"load_more_reviewables": "/review"} if int(given["offset"]) + 10 < len(ids) else {}
        return 200, {
            "reviewables": [self._reviewable(id) for id in page],
            "reviewable_scores": [score for id in page for score in self._scores(id)],
            "users": list(self.users.values()),
            "topics": list(self.topics.values()),
            "meta": more,
        }

    def _scores(self, id):
        review = self.reviewables[id]
        return [
            score | {"id": 100 * id + number, "status": STATUSES[review["status"]]}
            for number, score in enumerate(review["scores"])
        ]

    def _reviewable(self, id):
        post = self.posts[id]
        return {
            "id": id,
            "post_id": id,
            "version": self.reviewables[id]["version"],
            # reviewable_flagged_post_serializer.rb: these are the post's as it is today.
            **{name: post[name] for name in ("raw", "topic_id", "deleted_at")},
            "post_updated_at": post["updated_at"],
            "post_version": post["version"],
            "category_id": self.topics[post["topic_id"]]["category_id"],
            "target_created_by_id": post["user_id"],
            "target_url": f"{self.url}/t/topic/{post['topic_id']}/{post['post_number']}",
            "reviewable_score_ids": [score["id"] for score in self._scores(id)],
        }

    def _perform(self, given, id, action):
        if id not in self.reviewables:
            return 403, {}
        post, review = self.posts[id], self.reviewables[id]
        if_hidden = ["agree_and_keep_hidden", "disagree_and_restore"]
        offered = if_hidden if post["hidden"] else ["agree_and_keep", "disagree"]
        if int(given["version"]) != review["version"]:
            return 409, {}
        if review["status"] != "pending" or action not in ["delete_and_agree", *offered]:
            return 403, {}
        review["status"] = "rejected" if action.startswith("disagree") else "approved"
        post["hidden"] &= action != "disagree_and_restore"
        return self._destroy(given, id) if action == "delete_and_agree" else (200, {})
