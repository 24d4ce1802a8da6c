from datetime import timedelta

import pytest
from django.utils import timezone

from annotate.analytics.forecast import forecast
from annotate.training.runs import train_here
from moderation.intake.incoming import Incoming
from moderation.intake.receive import receive
from tests.helpers import RUDE, chatter, fresh, keep, later, score_all, spoiler_labels, teach

SPOILERS = "spoiler the butler did it"


def over(community, hours, texts, name="c"):
    """Post the texts, spread evenly over the last hours."""
    step = timedelta(hours=hours) / len(texts)
    first = timezone.now() - timedelta(hours=hours)
    sent = [
        Incoming(f"{name}{i}", text, created_at=first + i * step) for i, text in enumerate(texts)
    ]
    receive(community, sent)
    score_all()


def mixed(ending, every, count, seed=0):
    return [
        f"{t} {ending}" if i % every == 0 else t for i, t in enumerate(chatter(count, seed=seed))
    ]


def test_an_hours_traffic_is_not_taken_for_a_days(community):
    over(community, 2, mixed(RUDE, 4, 40))

    found = forecast(community)

    assert (found.above[0], found.above[50]) == pytest.approx((480, 120), rel=0.02)


def test_a_report_on_an_old_comment_changes_nothing(forum, community):
    over(community, 24, mixed(RUDE, 4, 40))

    forum.reported(created_at=timezone.now() - timedelta(days=365))

    assert forecast(community).above[50] == pytest.approx(10, rel=0.02)


def test_after_a_promotion_it_foretells_what_then_happens(forum, community):
    over(community, 24, mixed(SPOILERS, 5, 200, seed=9) + chatter(50, RUDE, seed=8))
    teach(community, spoiler_labels(150))
    score_all()
    run = train_here(community, "default")
    assert run.state == "promoted", run.message
    score_all()
    foretold, before = forecast(fresh(community)).above[50], community.cases.count()

    with later(days=1):
        over(community, 24, mixed(SPOILERS, 5, 200, seed=7) + chatter(50, RUDE, seed=6), "next")

    assert community.cases.count() - before == pytest.approx(foretold, rel=0.1)
    assert foretold > 80


def test_it_keeps_to_the_hourly_cap(forum, community):
    forum.set(removal_cap=3)
    over(community, 4, chatter(40, RUDE))

    found = forecast(community)

    assert (found.removable[50], found.within_cap[50]) == pytest.approx((240, 72), rel=0.02)


def test_history_alone_is_enough_to_try_thresholds_on(community, as_ada):
    teach(community, {text: RUDE in text for text in mixed(RUDE, 4, 40)})
    score_all()

    assert forecast(community).above[50] == 250
    assert "in 1,000 comments" in as_ada.get("/c/forum/model/thresholds/").text


def test_it_learns_from_decisions_how_many_flags_are_wrong(forum, community, ana):
    rude = forum.post_many(chatter(40, RUDE))
    before = forecast(community)

    for comment in rude:
        keep(ana, comment)

    assert forecast(community).abuse_above[50] < before.abuse_above[50] / 3
