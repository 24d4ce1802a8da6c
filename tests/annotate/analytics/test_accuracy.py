import random

from annotate.analytics.accuracy import accuracy
from annotate.training.runs import train_here
from ml.metrics.audit import estimate
from tests.helpers import RUDE, chatter, fresh, keep, score_all, spoiler_labels, teach, work
from tests.tab import Tab


def test_a_few_light_findings_do_not_make_a_narrow_interval():
    found = estimate([True] * 3 + [False] * 10, [0.5] * 3 + [0.02] * 10)

    assert found.share < 0.02
    assert found.high > 0.25


def test_a_finding_that_was_overturned_is_no_miss(forum, community, ana, ben, as_ada):
    forum.post_many(chatter(20))
    (case,) = work(ana, bool)
    assert accuracy(community).missed.share == 1
    assert case.revision.text in Tab(as_ada, "/c/forum/model/").text

    keep(ben, case.comment)

    assert (accuracy(community).missed.share, accuracy(community).misses) == (0, [])


def test_a_version_is_set_against_the_base_on_what_arrived_after_it(forum, community, ana, as_ada):
    random.seed(0)
    teach(community, spoiler_labels(150))
    train_here(community, "default")
    score_all()
    texts = [
        *chatter(20, RUDE, 3),
        *chatter(20, "spoiler the butler did it", 4),
        *chatter(150, seed=5),
    ]
    forum.post_many(random.sample(texts, len(texts)))

    work(fresh(ana), lambda text: RUDE in text or "spoiler" in text)

    found = accuracy(fresh(community))
    assert (found.live.caught, found.base.caught) == (1, 0.5)
    assert "The base model would have caught 50%" in Tab(as_ada, "/c/forum/model/").text
