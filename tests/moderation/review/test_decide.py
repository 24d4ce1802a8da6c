from unittest.mock import patch

import pytest
from django.db import DatabaseError

from moderation.cases.claims import claim_next
from moderation.delivery.feed import feed
from moderation.models import Decision, Event, Label, Outbox, Verdict
from moderation.policy.rules import add_rule
from moderation.record.errors import Conflict
from moderation.review.decide import decide
from moderation.review.undo import undo
from tests.helpers import FINE, RUDE, fresh, keep, remove, seen, taught


def test_a_removal_closes_the_case_cites_its_rule_and_becomes_a_label(forum, community, ana):
    comment, rule = forum.post(RUDE), add_rule(community, "Be kind")

    remove(ana, comment, rule=rule)

    comment = fresh(comment)
    assert (comment.status, comment.open_case, comment.decision.rule) == ("removed", None, rule)
    assert taught(community) == {RUDE: True}


def test_a_late_decision_changes_nothing_and_says_who_was_first(forum, ana, ben):
    comment = forum.post(RUDE)
    remove(ana, comment)

    with pytest.raises(Conflict, match="ana already removed"):
        decide(ben, seen(comment), Verdict.KEEP)

    assert fresh(comment).status == "removed"
    assert Decision.objects.count() == 1


def test_a_decision_on_text_that_was_edited_since_is_refused(forum, ana):
    comment = forum.reported(FINE)
    forum.edit(comment, RUDE)

    with pytest.raises(Conflict, match="edited"):
        decide(ana, seen(comment), Verdict.KEEP)


def test_a_case_in_a_colleagues_hands_cannot_be_decided(forum, ana, ben):
    comment = forum.post(RUDE)
    claim_next(ana)

    with pytest.raises(Conflict, match="ana is reviewing"):
        keep(ben, comment)


def test_a_bulk_decision_with_one_stale_comment_decides_none(forum, ana):
    comments = forum.post_many([RUDE, FINE])
    forum.edit(comments[1], "changed")

    with pytest.raises(Conflict):
        decide(ana, seen(*comments), Verdict.REMOVE)

    assert not Decision.objects.exists()


def test_another_communitys_comment_cannot_be_decided(elsewhere, ana):
    assert decide(ana, seen(elsewhere.post(RUDE)), Verdict.REMOVE) == []


def test_status_event_and_outbox_commit_together_or_not_at_all(forum, ana):
    comment = forum.post(RUDE)
    before = Event.objects.count(), Outbox.objects.count()

    broken = patch("moderation.record.change.Outbox", side_effect=DatabaseError)
    with broken, pytest.raises(DatabaseError):
        remove(ana, comment)

    assert (Event.objects.count(), Outbox.objects.count()) == before
    assert (fresh(comment).status, forum.queue()) == ("visible", [comment])
    assert not Label.objects.exists()


def test_undo_is_a_new_event_that_withdraws_the_label_and_tells_the_platform(forum, community, ana):
    comment = forum.post(RUDE)

    undo(ana, remove(ana, comment).batch)

    told = [(event.kind, event.status) for event in feed(community, after=0)]
    assert told == [("scored", "visible"), ("decided", "removed"), ("undone", "visible")]
    assert taught(community) == {}
    assert forum.queue() == [comment]


def test_undo_puts_an_earlier_decision_back(forum, community, ana, ben):
    comment = forum.post(RUDE)
    first = remove(ana, comment)

    undo(ben, keep(ben, comment).batch)

    assert (fresh(comment).status, fresh(comment).decision) == ("removed", first)
    assert taught(community) == {RUDE: True}


def test_undo_does_not_overturn_a_colleagues_later_decision(forum, ana, ben):
    comment = forum.post(RUDE)
    first = keep(ana, comment)
    remove(ben, comment)

    with pytest.raises(Conflict, match="ben"):
        undo(ana, first.batch)


def test_only_its_maker_can_undo_a_decision(forum, ana, ben):
    with pytest.raises(Conflict):
        undo(ben, remove(ana, forum.post(RUDE)).batch)


def test_no_event_is_rewritten(forum):
    forum.post()
    event = Event.objects.get()

    for rewrite in (event.save, event.delete, Event.objects.update, Event.objects.all().delete):
        with pytest.raises(TypeError):
            rewrite()
