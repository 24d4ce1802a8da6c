import json
from unittest.mock import patch
from urllib.parse import quote

import pytest
from django.apps import apps
from django.core.management import call_command
from hypothesis import given
from hypothesis import strategies as st
from rest_framework.test import APIClient

from ml.scores import CATEGORIES
from moderation.models import ApiKey, Comment, Score
from moderation.policy.rules import add_rule
from tests.helpers import FINE, RUDE, chatter, fresh, score_all, with_token

COMMENTS = "/api/v1/comments"


def raw(client, path, body):
    return client.post(path, json.dumps(body), content_type="application/json")


def record():
    tables = apps.get_app_config("moderation").get_models()
    return {table: list(table.objects.order_by("pk").values()) for table in tables}


def test_a_comment_is_accepted_and_then_scored(platform):
    assert platform.post(COMMENTS, {"id": "1", "text": RUDE}).status_code == 202

    score_all()

    answer = platform.get(f"{COMMENTS}/1").json()
    assert answer == {
        "id": "1",
        "text": RUDE,
        "revision": 1,
        "status": "visible",
        "score": pytest.approx(0.9, abs=0.1),
        "categories": dict.fromkeys(CATEGORIES, pytest.approx(0.5, abs=0.5)),
        "rules": {},
        "model": "base",
        "language": "en",
        "checked": True,
        "attachments": [],
        "account": None,
        "reports": 0,
        "case": {"id": Comment.objects.get().case_id, "state": "open"},
        "statement_url": None,
    }


def test_with_wait_a_list_is_scored_first_and_answered_in_order(platform):
    sent = [{"id": "b", "text": RUDE}, {"id": "a", "text": FINE}]

    answer = platform.post(f"{COMMENTS}?wait=true", sent)

    assert answer.status_code == 200
    assert [(one["id"], one["score"] > 0.5) for one in answer.data] == [("b", True), ("a", False)]


def test_sending_the_same_request_again_changes_nothing(platform, ana):
    moderator = with_token(ana)
    comment = {"id": "1", "text": RUDE, "author": "tom"}
    platform.post(f"{COMMENTS}?wait=true", comment)
    case = moderator.post("/api/v1/queue/next", {"community": "forum"}).data
    decision = {"verdict": "remove", "version": case["version"]}
    for send in [
        lambda: moderator.post(f"/api/v1/cases/{case['id']}/decision", decision),
        lambda: platform.post(COMMENTS, [comment, comment | {"id": "2"}]),
        lambda: platform.post(COMMENTS, comment | {"text": FINE}),
        lambda: platform.post(
            "/api/v1/reports", {"comment": "2", "reporter": "r", "reason": "spam"}
        ),
        lambda: platform.delete(f"{COMMENTS}/2"),
        lambda: platform.delete("/api/v1/authors/tom"),
    ]:
        assert send().status_code < 300
        once = record()
        send()
        assert record() == once


@pytest.mark.parametrize(
    ("fault", "field"),
    [
        ({"id": None}, "id"),
        ({"id": "x" * 501}, "id"),
        ({"text": ["a"]}, "text"),
        ({"text": "x" * 100_001}, "text"),
        ({"url": "javascript:alert(1)"}, "url"),
        ({"created_at": "yesterday"}, "created_at"),
        ({"edited_at": "9999-12-31T23:59:59Z"}, "edited_at"),
        ({"metadata": [1]}, "metadata"),
    ],
)
def test_a_bad_item_is_named_and_its_batch_stores_nothing(platform, fault, field):
    good = {"id": "1", "text": FINE}

    answer = platform.post(COMMENTS, [good, good | fault])

    assert answer.status_code == 400
    assert [(error["index"], error["field"]) for error in answer.data["errors"]] == [(1, field)]
    assert not Comment.objects.exists()


def test_a_list_over_the_limit_is_refused(platform):
    answer = platform.post(COMMENTS, [{"id": str(n), "text": "a"} for n in range(1001)])

    assert (answer.status_code, "1000" in answer.data["detail"]) == (400, True)


def test_a_body_over_the_limit_is_refused(platform, settings):
    settings.DATA_UPLOAD_MAX_MEMORY_SIZE = 1000

    assert platform.post(COMMENTS, {"id": "1", "text": "x" * 2000}).status_code == 413


@pytest.mark.parametrize("body", [b"", b"{", b"\xff", b"[" * 100_000, b"NaN", b"null", b"[null]"])
def test_a_broken_body_is_a_400(platform, body):
    assert platform.post(COMMENTS, body, content_type="application/json").status_code == 400


FIELDS = "id text author thread url created_at metadata comment reporter reason note texts".split()  # noqa: SIM905
SCALARS = st.none() | st.booleans() | st.integers() | st.floats() | st.text(st.characters())
JSON = st.recursive(
    SCALARS, lambda inner: st.lists(inner) | st.dictionaries(st.sampled_from(FIELDS), inner)
)


@given(path=st.sampled_from(["comments", "reports", "score"]), body=JSON)
def test_no_json_gives_a_500(platform, path, body):
    assert raw(platform, f"/api/v1/{path}", body).status_code in (200, 201, 202, 400)


@given(id=st.text(st.characters(exclude_categories=["Cs"], exclude_characters="\0"), min_size=1))
def test_an_id_is_any_text(platform, id):
    id = f"a/{id}"
    platform.post(COMMENTS, {"id": id, "text": FINE})

    assert platform.get(f"{COMMENTS}/{quote(id)}").data["id"] == id


@pytest.mark.parametrize("bad", ["\0", "\ud83d"])
def test_nul_and_half_a_surrogate_pair_are_no_way_past_moderation(platform, bad):
    text = f"You are a stu{bad}pid id{bad}iot"
    sent = {"id": bad, "text": text, "author": bad, "metadata": {bad: bad}}

    answer = raw(platform, f"{COMMENTS}?wait=true", sent).data

    assert answer["text"] == text.replace(bad, "\ufffd")
    assert answer["case"]["state"] == "open"


def test_a_report_may_bring_its_comment(platform):
    report = {"comment": {"id": "1", "text": FINE}, "reporter": "rita", "reason": "spam"}

    first, again = (platform.post("/api/v1/reports", report) for _ in range(2))

    assert (first.status_code, again.status_code) == (201, 200)
    assert platform.get(f"{COMMENTS}/1").data["reports"] == 1


@pytest.mark.parametrize("fault", [{"comment": "unknown"}, {"reason": "boring"}, {"reporter": ""}])
def test_a_bad_report_names_its_field(platform, forum, fault):
    forum.post(id="1")
    report = {"comment": "1", "reporter": "rita", "reason": "spam"} | fault

    assert platform.post("/api/v1/reports", report).data["errors"][0]["field"] in fault


def test_scoring_stores_nothing(platform):
    results = platform.post("/api/v1/score", {"texts": [FINE, RUDE, ""]}).data["results"]

    assert [result["flagged"] for result in results] == [False, True, False]
    assert not Score.objects.exists()


def test_the_feed_pages_through_every_change_in_order(platform, forum, elsewhere):
    elsewhere.post()
    comments = forum.post_many(chatter(510))

    first = platform.get("/api/v1/events").data
    second = platform.get(f"/api/v1/events?after={first['next']}").data

    events = first["results"] + second["results"]
    assert [event["comment"] for event in events] == [c.external_id for c in comments]
    last = platform.get(f"/api/v1/events?after={second['next']}").data
    assert last == {"results": [], "next": second["next"]}


def test_a_moderator_takes_a_case_and_decides_it(forum, community, ana, ben):
    forum.post(RUDE)
    add_rule(community, "Be kind")
    moderator = with_token(ana)

    case = moderator.post("/api/v1/queue/next", {"community": "forum"}).data
    path = f"/api/v1/cases/{case['id']}/decision"
    decision = {"verdict": "remove", "version": case["version"]}

    assert case["comment"]["text"] == RUDE
    assert moderator.post(path, decision | {"rule": 2}).status_code == 400
    assert moderator.post(path, decision | {"rule": 1}).data["status"] == "removed"
    late = with_token(ben).post(path, decision)
    assert (late.status_code, late.data["by"]) == (409, "ana")
    assert moderator.post("/api/v1/queue/next", {"community": "forum"}).status_code == 204


def test_each_credential_opens_only_its_own_doors(platform, community, elsewhere, ana):
    theirs = elsewhere.post(RUDE, id="theirs")
    key = ApiKey.issue(community=community, name="limited", scoring_only=True)
    limited, moderator = APIClient(headers={"Authorization": f"Bearer {key}"}), with_token(ana)

    assert APIClient().get("/api/v1/events").status_code == 401
    assert (
        APIClient(headers={"Authorization": "Bearer no"}).get("/api/v1/events").status_code == 401
    )
    assert limited.post("/api/v1/score", {"texts": []}).status_code == 200
    assert limited.get("/api/v1/events").status_code == 403
    assert moderator.get("/api/v1/events").status_code == 403
    assert platform.post("/api/v1/queue/next", {"community": "forum"}).status_code == 403
    assert platform.get(f"{COMMENTS}/theirs").status_code == 404
    assert moderator.post("/api/v1/queue/next", {"community": "elsewhere"}).status_code == 404
    assert moderator.post(f"/api/v1/cases/{theirs.case_id}/decision", {}).status_code == 404


def test_a_key_is_stored_only_as_its_hash(community):
    key = ApiKey.issue(community=community, name="test")

    assert key not in str(list(ApiKey.objects.values()))


def test_a_batch_costs_the_same_queries_whatever_its_size(platform, django_assert_max_num_queries):
    batch = [{"id": str(n), "text": text, "author": str(n)} for n, text in enumerate(chatter(50))]

    with django_assert_max_num_queries(16):
        platform.post(COMMENTS, batch)


def test_the_schema_is_valid_and_served(client, tmp_path):
    call_command("spectacular", "--validate", "--fail-on-warn", "--file", tmp_path / "schema.yml")

    assert "/api/v1/comments" in client.get("/api/v1/schema").json()["paths"]


def test_cases_are_listed_in_pages_and_none_is_claimed(forum, ana):
    comments, api = forum.post_many([RUDE] * 101), with_token(ana)
    first = api.get("/api/v1/cases?community=forum").json()
    last = api.get(f"/api/v1/cases?community=forum&after={first['next']}").json()
    listed = first["results"] + last["results"]
    assert sorted(case["comment"]["id"] for case in listed) == sorted(
        c.external_id for c in comments
    )
    assert (last["next"], {case["claimed_by"] for case in listed}) == (None, {None})
    decision = {"verdict": "keep", "version": listed[0]["version"]}
    api.post(f"/api/v1/cases/{listed[0]['id']}/decision", decision)
    counts = [
        len(api.get(f"/api/v1/cases?community=forum&{query}").json()["results"])
        for query in ("state=closed", "urgent=true")
    ]
    assert counts == [1, 0]


def test_a_sanction_is_imposed_once_however_often_it_is_sent_and_can_be_undone(forum, ana):
    comment, api = forum.post(RUDE, author="tom"), with_token(ana)
    sent = {"community": "forum", "author": "tom", "kind": "mute", "reason": "Abuse", "days": 2}
    first, again = (api.post("/api/v1/sanctions", sent | {"clears": True}) for _ in range(2))
    assert (first.status_code, again.status_code, again.json()) == (201, 200, first.json())
    assert (first.json()["removed"], fresh(comment).status) == (1, "removed")
    assert api.post("/api/v1/sanctions", sent | {"days": 3}).status_code == 409
    assert api.post("/api/v1/sanctions", sent | {"author": "nobody"}).status_code == 400
    for _ in range(2):
        assert api.delete(f"/api/v1/sanctions/{first.json()['id']}").status_code == 204
    assert fresh(comment).status == "visible"


def test_a_fault_of_ours_is_answered_in_json(platform):
    platform.raise_request_exception = False

    with patch("moderation.api.platform.receive", side_effect=OSError("No space left on device")):
        answer = platform.post("/api/v1/comments", {"id": "1", "text": "Hello"})

    assert answer.status_code == 500
    assert "send this again" in answer.json()["detail"]
