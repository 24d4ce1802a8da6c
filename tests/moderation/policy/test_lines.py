from datetime import timedelta

import pytest
from django.utils import timezone

from moderation.models import Case, Label, Verdict
from moderation.record.errors import Conflict
from moderation.review.decide import decide
from moderation.review.undo import undo
from tests.helpers import fresh, remove, seen

SPLIT = ["you are", "a waste", "of oxygen"]


def test_abuse_split_over_lines_opens_one_case(forum, model):
    assert all(result.score < forum.community.review_threshold for result in model.score(SPLIT))

    lines = [forum.post(line, author="tom", thread="t") for line in SPLIT]

    case = Case.objects.get()
    assert case.cause == Case.Cause.LINES
    assert set(case.lines.all()) == set(lines)


def test_one_decision_covers_the_lines_and_one_undo_brings_them_back(forum, ana):
    lines = forum.post_many(SPLIT, author="tom", thread="t")

    decision = remove(ana, Case.objects.get().comment)
    assert {fresh(line).status for line in lines} == {"removed"}
    assert not Label.objects.exists()

    undo(ana, decision.batch)
    assert {fresh(line).status for line in lines} == {"visible"}
    assert len(forum.queue()) == 1


def test_editing_one_line_refuses_a_decision_on_the_old_ones(forum, ana):
    lines = forum.post_many(SPLIT, author="tom", thread="t")
    shown = Case.objects.get().comment

    forum.edit(lines[0], "hello")

    with pytest.raises(Conflict):
        decide(ana, seen(shown), Verdict.REMOVE)


@pytest.mark.parametrize("apart", ["author", "thread", "created_at"])
def test_lines_that_do_not_belong_together_are_not_joined(forum, apart):
    for number, line in enumerate(SPLIT):
        other = timezone.now() + timedelta(hours=number) if apart == "created_at" else str(number)
        forum.post(line, **{"author": "tom", "thread": "t", apart: other})

    assert forum.queue() == []
