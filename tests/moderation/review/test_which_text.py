"""Decisions, labels and reports agree on which text they are about."""

import json
from datetime import UTC, datetime

import pytest
from django.utils import timezone

from annotate.exports.tables import labels
from annotate.labelling.answers import answer, take_item
from annotate.labelling.jobs import label_a_sample
from moderation.connectors.connections import connect
from moderation.review.undo import undo
from tests.helpers import (
    FINE,
    RUDE,
    SPOILER,
    THREAT,
    deliver,
    events,
    keep,
    receipt_of,
    remove,
    score_all,
    taught,
    with_token,
)
from tests.tab import Tab

DESK = "/c/forum/"


def exported(community):
    return [
        (row["text"], row["label"]) for row in map(json.loads, labels(community).lines("jsonl"))
    ]


@pytest.mark.parametrize("reported", [True, False])
def test_removing_abuse_that_was_edited_away_labels_the_abuse(
    forum, as_ana, client, platform, reported
):
    comment = forum.reported(SPOILER, id="1") if reported else forum.post(RUDE, id="1")
    text = comment.revision.text
    forum.edit(comment, FINE)

    Tab(as_ana, DESK).press("Remove")

    assert taught(forum.community) == {text: True}
    assert text in Tab(client, events(platform)[-1]["statement_url"]).text


def test_the_moderator_can_say_that_the_new_text_is_the_reason(forum, as_ana):
    comment = forum.edit(forum.reported(FINE), SPOILER)

    Tab(as_ana, DESK).press("Remove", removed_for=comment.current_id)

    assert taught(forum.community) == {SPOILER: True}


def test_an_edit_that_the_model_flags_becomes_what_the_case_is_about(forum, ana):
    remove(ana, forum.edit(forum.reported(FINE), RUDE))

    assert taught(forum.community) == {RUDE: True}


def test_keeping_an_edited_comment_says_nothing_of_the_old_text(forum, ana, client):
    comment = forum.post(RUDE)
    receipt = receipt_of(forum.report(comment))

    keep(ana, forum.edit(comment, FINE))

    assert taught(forum.community) == {FINE: False}
    assert "edited" in Tab(client, receipt).text


def test_a_quoted_text_is_scored_settled_once_and_labelled(forum, platform, ana):
    def report(reporter):
        sent = {"comment": {"id": "1", "text": THREAT}, "reporter": reporter, "reason": "abuse"}
        platform.post("/api/v1/reports", sent)
        score_all()

    comment = forum.post(FINE, id="1")
    report("rita")
    case = with_token(ana).post("/api/v1/queue/next", {"community": "forum"}).json()
    assert (case["urgent"], case["flagged_text"]) == (True, THREAT)

    remove(ana, comment)
    report("rosa")

    assert (forum.queue(), taught(forum.community)) == ([], {THREAT: True})


def test_a_report_of_other_text_must_be_seen_before_it_is_decided(forum, platform, as_ana):
    forum.reported(FINE, id="1")
    desk = Tab(as_ana, DESK)
    sent = {"comment": {"id": "1", "text": THREAT}, "reporter": "rosa", "reason": "abuse"}
    platform.post("/api/v1/reports", sent)

    after = desk.press("Keep")

    assert (after.response.status_code, THREAT in after.text) == (409, True)


def test_a_text_is_exported_once_with_the_label_that_stands(forum, community, ana, ben):
    comment = forum.post(FINE)
    answer(ana, take_item(ana, label_a_sample(community, 1, name="One").pk), True)
    assert exported(community) == [(FINE, True)]

    overturned = keep(ben, comment)
    assert exported(community) == [(FINE, False)]

    undo(ben, overturned.batch)
    assert exported(community) == [(FINE, True)]


def test_overturning_a_removal_withdraws_the_label_of_the_text_that_it_was_for(forum, ana, ben):
    comment = forum.edit(forum.reported(SPOILER), FINE)
    remove(ana, comment)

    keep(ben, comment)

    assert taught(forum.community) == {FINE: False}


def test_an_edit_dated_in_the_future_does_not_shut_out_later_ones(forum):
    comment = forum.post(FINE)
    forum.edit(comment, "Edited once", edited_at=datetime(2999, 1, 1, tzinfo=UTC))

    assert forum.edit(comment, RUDE, edited_at=timezone.now()).revision.text == RUDE


def test_the_feed_and_webhooks_list_a_keep_and_its_undo(forum, ana, platform, endpoint, settings):
    settings.PRIVATE_HOSTS = [endpoint.host]
    comment = forum.reported(FINE)
    webhook = connect(forum.community, "webhook", endpoint.url)

    undo(ana, keep(ana, comment).batch)
    deliver()

    told = [(e["kind"], e["status"], e["verdict"]) for e in events(platform)[1:]]
    assert told == [("decided", "visible", "keep"), ("undone", "visible", None)]
    assert webhook.deliveries.filter(state="delivered").count() == 2
