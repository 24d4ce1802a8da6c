"""What the desk and the list show, and what they keep from a moderator who asked."""

from datetime import timedelta
from unittest.mock import patch

import pytest
from django.utils import timezone

from annotate.explore.runs import ask_to_explore, explore_waiting
from annotate.models import Cluster
from moderation.authors.marks import mark_author
from moderation.authors.sanctions import sanction
from moderation.cases.claims import claim_next
from moderation.intake.incoming import Details
from tests.helpers import FINE, RUDE, THREAT, chatter, fresh, remove
from tests.tab import Tab

DESK = "/c/forum/"


@pytest.fixture
def avoids_threats(ada):
    ada.avoided_categories = ["threat"]
    ada.save()


def in_plain_sight(tab):
    for veil in tab.html.select(".veil"):
        veil.decompose()
    return tab.html.main.get_text()


def test_a_trusted_author_is_not_held_or_removed_below_the_trust_threshold(forum, ana):
    mild = "That was a rather silly thing to say, you fool."
    score = forum.post(mild).score.value
    assert score < 1
    forum.set(review_threshold=0.01, hold_threshold=0.01, remove_threshold=0.01)
    mark_author(ana, forum.post(author="tom").author, "trusted")

    with patch("moderation.policy.outcome.TRUSTED_THRESHOLD", (score + 1) / 2):
        comment = forum.post(mild, author="tom")

    assert (comment.status, comment.open_case) == ("visible", None)


def test_an_old_text_is_veiled_by_its_own_score(forum, ana, as_ada, avoids_threats):
    comment = forum.post(THREAT)
    remove(ana, comment)
    forum.edit(comment, FINE)

    for path in (f"comments/{comment.pk}/", "history/"):
        assert "kill" not in in_plain_sight(Tab(as_ada, DESK + path))


def test_editing_a_threat_away_does_not_serve_it_to_who_opted_out(forum, ada, avoids_threats):
    forum.edit(forum.post(THREAT), FINE)

    assert claim_next(ada) is None


def test_cluster_pages_respect_an_opt_out(forum, community, as_ada, avoids_threats):
    forum.post_many([*chatter(60), *(f"{THREAT} Day {number}." for number in range(30))])
    ask_to_explore(community, "meaning")
    explore_waiting()

    for path in ["", *(f"{cluster.pk}/" for cluster in Cluster.objects.all())]:
        assert THREAT not in in_plain_sight(Tab(as_ada, f"{DESK}explore/{path}"))


def test_the_desk_says_who_the_author_is(forum, as_ana, ben):
    created = (timezone.now() - timedelta(days=3)).isoformat()
    details = Details(profile={"name": "Tom Baker", "created": created})
    sanction(ben, forum.post(RUDE, author="u17", details=details).author, "mute", "Calm", days=2)

    card = Tab(as_ana, DESK).html.select_one(".card").text

    assert all(part in card for part in ("Tom Baker", "Joined 3 d ago", "Muted"))
    assert "BERT" not in card


def test_acting_on_an_author_keeps_the_filter(forum, as_ana):
    forum.post(THREAT, author="tom")

    after = Tab(as_ana, f"{DESK}?category=threat").press("Apply", reason="No threats")

    assert after.url == f"{DESK}?category=threat"


def test_reverse_keeps_the_historys_filter(forum, ana, as_ana):
    remove(ana, forum.post(RUDE))
    path = f"{DESK}history/?decided_by={ana.user_id}"

    assert Tab(as_ana, path).press("Reverse").url == path


def test_undo_is_still_offered_after_a_skip_and_a_reload(forum, as_ana):
    threat, _ = forum.post_many([THREAT, RUDE])
    skipped = Tab(as_ana, DESK).press("Remove").press("Skip")
    assert "Undo removal" in skipped.text

    after = Tab(as_ana, DESK).press("Undo removal")

    assert (fresh(threat).status, "Undo removal" in after.text + Tab(as_ana, DESK).text) == (
        "visible",
        False,
    )


def test_the_list_says_who_holds_a_row_and_counts_its_matches(forum, as_ana, ben):
    forum.post_many([THREAT, RUDE, *chatter(3, "ridge")])
    claim_next(ben)

    assert "ben is reviewing" in Tab(as_ana, f"{DESK}comments/").text
    assert "1 waiting" in Tab(as_ana, f"{DESK}comments/?category=threat").text
    assert "3 matches" in Tab(as_ana, f"{DESK}comments/?q=ridge").text
