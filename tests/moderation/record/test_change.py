import pytest

from moderation.models import Rule
from moderation.record.change import changing
from tests.helpers import fresh


def test_every_field_of_a_saved_row_is_written(forum, community):
    comment = forum.post()

    with changing(community) as change:
        change.comment(comment.pk).thread = "moved"
        change.save(change.comment(comment.pk))

    assert fresh(comment).thread == "moved"


def test_a_row_that_a_change_cannot_write_is_refused(community):
    with pytest.raises(TypeError, match="cannot save a Rule"), changing(community) as change:
        change.save(Rule(community=community, number=1, title="Be kind"))
