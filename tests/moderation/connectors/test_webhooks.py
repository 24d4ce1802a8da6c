import io
import random
import socket
import threading
from unittest.mock import patch

import pytest
from django.core.management import call_command
from django.utils import timezone
from standardwebhooks import Webhook

from moderation.connectors.connections import connect, set_mode
from moderation.connectors.trouble import trouble
from moderation.connectors.worker import start_deliveries
from moderation.delivery.feed import feed
from moderation.review.undo import undo
from tests.endpoint import Endpoint
from tests.helpers import (
    FINE,
    RUDE,
    at_once,
    chatter,
    deliver,
    fresh,
    keep,
    later,
    remove,
    score_all,
)
from tests.running import wait_until


def statuses(endpoint):
    return [(body["data"]["comment"], body["data"]["status"]) for body in endpoint.bodies]


def test_every_change_of_status_arrives_signed_and_in_order(
    forum, ana, webhook, endpoint, platform
):
    undo(ana, remove(ana, forum.post(RUDE, id="a/")).batch)
    platform.delete("/api/v1/comments/a/")

    deliver()

    sent = [Webhook(webhook.secret).verify(call.body, call.headers) for call in endpoint.calls]
    assert [(one["type"], one["data"]["by"]) for one in sent] == [
        ("comment.visible", "policy"),
        ("comment.removed", "moderator"),
        ("comment.visible", "moderator"),
        ("comment.deleted", "platform"),
    ]
    assert [(one["data"]["number"], one["data"]["revision"]) for one in sent] == [
        (number, 1) for number in (1, 2, 3, 4)
    ]


def test_comments_from_a_file_get_the_same_cases_and_webhooks(forum, webhook, endpoint, tmp_path):
    (tmp_path / "new.csv").write_text(f'id,text\nfile,"{RUDE}"\n')
    call_command("ingest", tmp_path / "new.csv", community="forum", stderr=io.StringIO())
    forum.post(RUDE, id="api")

    deliver()

    assert statuses(endpoint) == [("file", "visible"), ("api", "visible")]
    assert len(forum.queue()) == 2


def test_after_a_days_outage_everything_arrives_and_the_last_status_is_last(
    forum, ana, as_ada, webhook, endpoint
):
    endpoint.status = 503
    comments = forum.post_many(chatter(5))
    for hour in range(24):
        with later(hours=hour):
            (keep if hour % 2 else remove)(ana, comments[hour % 5])
            deliver()
    assert "needs attention. It answered 503." in as_ada.get("/c/forum/").text
    tried = {call.headers["webhook-id"] for call in endpoint.calls}
    endpoint.status, endpoint.calls = 200, []

    with later(hours=25):
        deliver()

    arrived = [body["data"]["number"] for body in endpoint.bodies]
    assert sorted(arrived) == [event.number for event in feed(forum.community, 0)]
    assert dict(statuses(endpoint)) == {c.external_id: fresh(c).status for c in comments}
    assert tried <= {call.headers["webhook-id"] for call in endpoint.calls}
    assert "is failing" not in as_ada.get("/c/forum/").text


def test_no_status_overtakes_an_earlier_one_whatever_fails(forum, ana, webhook, endpoint):
    rng, taken = random.Random(0), []

    def answer(call):
        status = rng.choice([200, 200, 400, 500])
        taken.extend(endpoint.bodies[-1:] if status == 200 else [])
        return status, None

    endpoint.answer = answer
    comments = forum.post_many(chatter(4))
    for hour in range(80):
        with later(hours=hour):
            if hour < 30:
                rng.choice([keep, remove])(ana, rng.choice(comments))
            deliver()

    for comment in comments:
        own = [b["data"]["number"] for b in taken if b["data"]["comment"] == comment.external_id]
        assert own == [e.number for e in comment.events.exclude(status="").order_by("number")]


def test_a_delivery_that_is_rejected_holds_up_no_other_comment(forum, webhook, endpoint):
    endpoint.answer = lambda call: (400 if b'"bad"' in call.body else 200, None)
    forum.post(FINE, id="bad")
    forum.post(FINE, id="good")

    deliver()

    assert [one.state for one in webhook.deliveries.order_by("pk")] == ["waiting", "delivered"]


@pytest.mark.django_db(transaction=True)
def test_an_endpoint_that_hangs_delays_no_other(forum, community, webhook, endpoint, settings):
    release = threading.Event()
    endpoint.answer = lambda call: (release.wait(10) and 200, None)
    with Endpoint() as other:
        settings.PRIVATE_HOSTS += [other.host]
        connect(community, "webhook", other.url)
        forum.post(FINE)

        threads = start_deliveries()

        assert wait_until(lambda: other.calls and endpoint.calls, seconds=5)
        release.set()
        for thread in threads:
            thread.join()


@pytest.mark.parametrize(
    ("status", "headers", "mode", "rests"),
    [
        (410, {}, "paused", 0),
        (429, {"Retry-After": "600"}, "live", 590),
        (302, {"Location": "/elsewhere"}, "live", 0),
    ],
)
def test_the_endpoints_answer_is_heeded(forum, webhook, endpoint, status, headers, mode, rests):
    endpoint.status, endpoint.headers = status, headers
    forum.post(FINE)

    deliver()

    now = timezone.now()
    assert (fresh(webhook).mode, len(endpoint.calls)) == (mode, 1)
    assert ((fresh(webhook).backoff_until or now) - now).total_seconds() >= rests
    assert webhook.deliveries.get().state == "waiting"


def test_a_name_that_leads_to_a_private_address_is_refused(forum, community, endpoint):
    webhook = connect(community, "webhook", f"http://hooks.test:{endpoint.server_port}/")
    loopback = [(socket.AF_INET, socket.SOCK_STREAM, 6, "", endpoint.server_address)]
    forum.post(FINE)

    with patch.object(socket, "getaddrinfo", return_value=loopback):
        deliver()

    assert "address is private" in trouble(fresh(webhook))
    assert endpoint.calls == []


def test_both_secrets_verify_for_a_day_after_a_rotation(as_ada, webhook, endpoint):
    page = f"/c/forum/settings/connections/{webhook.pk}"
    as_ada.post(f"{page}/rotate/")

    as_ada.post(f"{page}/test/")
    with later(hours=25):
        as_ada.post(f"{page}/test/")

    soon, after = endpoint.calls
    for secret in {webhook.secret, fresh(webhook).secret}:
        assert Webhook(secret).verify(soon.body, soon.headers)["type"] == "test"
    assert [len(call.headers["webhook-signature"].split()) for call in (soon, after)] == [2, 1]


def test_resending_an_old_delivery_sends_the_latest_status(forum, ana, as_ada, webhook, endpoint):
    remove(ana, forum.post(RUDE, id="a"))
    deliver()

    as_ada.post(f"/c/forum/settings/deliveries/{webhook.deliveries.earliest('pk').pk}/resend/")
    deliver()

    assert statuses(endpoint) == [("a", "visible"), ("a", "removed"), ("a", "removed")]


def test_another_communitys_events_are_not_sent(elsewhere, webhook, endpoint):
    elsewhere.post(RUDE)

    deliver()

    assert endpoint.calls == []


@pytest.mark.django_db(transaction=True)
def test_the_feed_skips_nothing_while_many_commit_at_once(forum, community, ana):
    for text in chatter(60):
        forum.send(text)
    score_all()
    comments, read = list(community.comments.all()), []

    def work(part):
        if part is not None:
            return [remove(ana, comment) for comment in comments[part::4]]
        while len(read) < 120 and (not read or read[-1] < 120):
            read.extend(event.number for event in feed(community, read[-1] if read else 0))
        return None

    at_once(work, [None, 0, 1, 2, 3])

    assert read == list(range(1, 121))


def test_one_success_does_not_hide_a_delivery_that_is_stuck(forum, webhook, endpoint):
    endpoint.status = 400
    forum.post()
    deliver()
    endpoint.status = 204
    forum.post()
    deliver()
    assert "has not been done. It answered 400" in trouble(fresh(webhook))


def test_a_paused_connection_warns_once_something_waits(forum, webhook):
    set_mode(webhook, "paused")
    assert not trouble(fresh(webhook))
    forum.post()
    deliver()
    assert "paused" in trouble(fresh(webhook))
