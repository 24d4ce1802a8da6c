"""A Discourse forum, as its API description and its controllers say that one answers."""

import re
from urllib.parse import parse_qsl, urlsplit

from tests.endpoint import Endpoint

KEY, BOT = "secret-key", "flagdesk"
USERS = {BOT: 1, "tom": 2, "rita": 3}
STATUSES = {"pending": 0, "approved": 1, "rejected": 2}


class Discourse(Endpoint):
    def __init__(self):
        super().__init__()
        self.posts, self.reviewables = {}, {}

    def post(self, raw, private=False, **more):
        id = len(self.posts) + 1
        self.posts[id] = {
            **dict.fromkeys(("created_at", "updated_at"), "2026-01-01T00:00:00.000Z"),
            **dict.fromkeys(("deleted_at", "reply_to_post_number")),
            "id": id,
            "raw": raw,
            "username": "tom",
            "topic_id": 7,
            "post_number": id + 1,
            "hidden": False,
            "user_deleted": False,
            "category_id": None if private else 4,
            **more,
        }
        return self.posts[id]

    def flag(self, post, by="rita", type=4, status="pending"):
        review = self.reviewables.setdefault(post["id"], {"version": 0, "scores": []})
        review["status"] = status
        review["scores"].append({"user_id": USERS[by], "score_type_id": type})
        review["version"] += 1

    def answer(self, call):
        url = urlsplit(call.path)
        given = dict(parse_qsl(url.query) + parse_qsl(call.body.decode()))
        if (call.headers["Api-Key"], call.headers["Api-Username"]) != (KEY, BOT):
            return 403, {"errors": ["invalid_access"]}
        routes = {
            r"GET /posts\.json": self._latest,
            r"GET /posts/(\d+)\.json": self._show,
            r"DELETE /posts/(\d+)\.json": self._destroy,
            r"PUT /posts/(\d+)/(recover|unhide)": self._bring_back,
            r"POST /post_actions\.json": self._act,
            r"GET /u/(\w+)\.json": lambda _, name: (200, {"user": {"id": USERS[name]}}),
            r"POST /posts\.json": lambda _: (200 if "target_recipients" in given else 422, {}),
            r"PUT /admin/users/\d+/(\w+)\.json": self._penalise,
            r"GET /review\.json": self._index,
            r"GET /review/(\d+)\.json": lambda _, id: (
                200,
                {"reviewable": self._reviewable(int(id))},
            ),
            r"PUT /review/(\d+)/perform/(\w+)": self._perform,
        }
        for pattern, handle in routes.items():
            if match := re.fullmatch(pattern, f"{call.method} {url.path}"):
                return handle(given, *match.groups())
        return 404, {}

    def _latest(self, given):
        shown = [
            post
            for post in reversed(self.posts.values())
            if post["category_id"] and not post["hidden"] and not post["deleted_at"]
            if post["id"] < int(given.get("before", 10**9))
        ]
        return 200, {"latest_posts": shown[:50]}

    def _show(self, _, id):
        if not (post := self.posts.get(int(id))):
            return 404, {}
        pending = self.reviewables.get(post["id"], {}).get("status") == "pending"
        return 200, post | {"reviewable_id": post["id"], "reviewable_score_pending_count": +pending}

    def _destroy(self, _, id):
        if self.posts[int(id)]["post_number"] == 1:
            return 403, {}
        self.posts[int(id)]["deleted_at"] = "2026-01-02T00:00:00.000Z"
        return 200, None

    def _bring_back(self, _, id, how):
        self.posts[int(id)] |= {"deleted_at": None} if how == "recover" else {"hidden": False}
        return 200, None

    def _act(self, given):
        post = self.posts[int(given["id"])]
        agreed = given.get("take_action") == "true"
        self.flag(post, BOT, status="approved" if agreed else "pending")
        post["hidden"] = agreed or given.get("queue_for_review") == "true"
        return 200, post

    def _penalise(self, given, penalty):
        needed = {"silence": {"silenced_till", "reason"}, "suspend": {"suspend_until", "reason"}}
        return 200 if needed.get(penalty, set()) <= given.keys() else 400, {}

    def _index(self, given):
        ids = [id for id, one in self.reviewables.items() if one["status"] == given["status"]]
        page = ids[int(given["offset"]) :][:10]
        more = {"load_more_reviewables": "/review"} if int(given["offset"]) + 10 < len(ids) else {}
        return 200, {
            "reviewables": [self._reviewable(id) for id in page],
            "reviewable_scores": [score for id in page for score in self._scores(id)],
            "users": [{"id": id, "username": name} for name, id in USERS.items()],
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
            **{name: post[name] for name in ("raw", "topic_id", "category_id") if post[name]},
            "post_updated_at": post["updated_at"],
            "target_created_by_id": USERS[post["username"]],
            "target_url": f"{self.url}/t/topic/7/{post['post_number']}",
            "reviewable_score_ids": [score["id"] for score in self._scores(id)],
        }

    def _perform(self, given, id, action):
        post, review = self.posts[int(id)], self.reviewables[int(id)]
        if_hidden = ["agree_and_keep_hidden", "disagree_and_restore"]
        offered = [
            "delete_and_agree",
            *(if_hidden if post["hidden"] else ["agree_and_hide", "disagree"]),
        ]
        if int(given["version"]) != review["version"]:
            return 409, {}
        if review["status"] != "pending" or action not in offered:
            return 403, {}
        review["status"] = "rejected" if action.startswith("disagree") else "approved"
        if action == "delete_and_agree":
            post["deleted_at"] = "2026-01-02T00:00:00.000Z"
        else:
            post["hidden"] = review["status"] == "approved"
        return 200, {}
