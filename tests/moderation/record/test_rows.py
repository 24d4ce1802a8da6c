from datetime import UTC, datetime

import numpy as np
import pytest
from django.forms import model_to_dict
from hypothesis import given
from hypothesis import strategies as st

from moderation.models import Author, Score
from moderation.record.rows import insert, like, upsert
from moderation.record.text import storable

TEXTS = st.text(max_size=12).map(storable)
JSON = st.dictionaries(TEXTS, TEXTS | st.integers(-9, 9) | st.none(), max_size=3)
SCORES = st.fixed_dictionaries(
    {
        "model": TEXTS | st.sampled_from(["%s", "?", "'; --"]),
        "value": st.floats(0, 1, allow_subnormal=False).map(np.float64),
        "base": st.none() | st.just(0.5),
        "categories": JSON,
        "rules": st.none() | JSON,
        "checked": st.booleans(),
        "created_at": st.datetimes(
            datetime(2000, 1, 1), datetime(2100, 1, 1), timezones=st.just(UTC)
        ),
    }
)


@given(values=st.lists(SCORES, max_size=4))
def test_rows_are_stored_as_django_would_store_them(forum, values):
    blank = Score(revision_id=forum.post("Hello", id="one").current_id, stages={}, highlights=[])

    ours = insert(like(blank, **one) for one in values)
    djangos = Score.objects.bulk_create(like(blank, **one) for one in values)

    def stored(rows):
        return [model_to_dict(Score.objects.get(pk=row.pk), exclude=["id"]) for row in rows]

    assert stored(ours) == stored(djangos)


def test_an_upsert_writes_only_the_named_fields_and_can_clear_one(community):
    (author,) = insert([Author(community=community, external_id="a", profile={"name": "A"})])
    author.profile, author.erased = None, True

    upsert([author], ["profile"])

    assert list(Author.objects.values_list("profile", "erased")) == [(None, False)]


def test_a_row_that_refers_to_an_unsaved_one_is_refused(community):
    with pytest.raises(ValueError, match="not been saved"):
        insert([Author(community=type(community)(), external_id="a")])
