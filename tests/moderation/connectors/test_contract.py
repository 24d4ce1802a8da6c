"""What every connector must do. WordPress and Matrix are real servers."""

import pytest

from moderation.authors.sanctions import sanction, undo_sanction
from moderation.connectors.trouble import trouble
from moderation.models import Connection, Delivery
from moderation.review.undo import undo
from tests.helpers import FINE, RUDE, chatter, fresh, keep, remove

REAL = [pytest.mark.slow, pytest.mark.xdist_group("servers")]


@pytest.fixture(
    params=[
        pytest.param("wordpress", marks=REAL),
        pytest.param("matrix", marks=REAL),
        "discourse",
        "a_discourse_first_post",
        pytest.param("discord", marks=pytest.mark.django_db(transaction=True)),
    ]
)
def there(request, db):
    return request.getfixturevalue(f"on_{request.param}")


def last_delivery():
    return Delivery.objects.latest("pk")


def warning():
    return trouble(Connection.objects.get())


def test_a_comment_its_edit_and_a_report_are_each_read_once(there, forum):
    first = there.comment(ref := there.write(FINE))
    assert (forum.queue(), first.author.external_id.startswith(f"{there.kind}/")) == ([], True)
    there.edit(ref, RUDE)
    assert there.comment(ref).open_case
    there.report(ref)
    comment = there.comment(ref)
    texts = [one.text.splitlines()[-1] for one in comment.revisions.order_by("pk")]
    assert (texts, comment.reports.count(), warning()) == ([FINE, RUDE], 1, "")


def test_a_removal_takes_it_down_and_gives_the_author_the_reasons(there, ana, client):
    remove(ana, there.comment(ref := there.write(RUDE)))
    there.work()
    assert not there.shows(ref, RUDE)
    assert (last_delivery().state, warning()) == ("delivered", "")
    if there.can_sanction:
        (told,) = there.told()
        assert "Your comment was removed" in client.get(told.split()[-1]).text
    else:
        assert "not given the reasons" in last_delivery().error


def test_an_undo_in_time_leaves_it_up_and_tells_nobody(there, ana):
    undo(ana, remove(ana, there.comment(ref := there.write(RUDE))).batch)
    there.work()
    assert there.shows(ref, RUDE)
    assert not there.can_sanction or there.told() == []


def test_a_late_undo_brings_it_back_or_says_that_it_is_gone(there, ana):
    comment = there.comment(ref := there.write(RUDE))
    for _ in range(2):
        decision = remove(ana, comment)
        there.work()
        assert not there.shows(ref, RUDE)
        undo(ana, decision.batch)
        there.work()
        assert there.shows(ref, RUDE) == there.can_restore
        assert fresh(comment).status == ("visible" if there.can_restore else "deleted")
    assert comment.revisions.count() == 1


def test_a_hold_hides_it_until_it_is_kept_or_says_that_it_cannot(there, forum, ana):
    forum.set(hold_threshold=0.6)
    comment = there.comment(ref := there.write(RUDE))
    assert there.shows(ref, RUDE) != there.can_hold
    assert last_delivery().state == ("delivered" if there.can_hold else "skipped")
    assert not there.comment(ref).reports.exists()
    keep(ana, comment)
    there.work()
    assert there.shows(ref, RUDE)


def test_keep_never_restores_what_the_platforms_staff_removed(there, ana):
    decision = remove(ana, there.comment(ref := there.write(RUDE)))
    if there.can_restore:
        there.staff_removes(ref)
    there.work()
    undo(ana, decision.batch)
    there.work()
    assert not there.shows(ref, RUDE)


@pytest.mark.parametrize("kind", ["mute", "ban"])
def test_a_sanction_is_imposed_explained_and_lifted_or_shown_as_not_done(there, ana, kind):
    made = sanction(ana, there.comment(there.write(RUDE)).author, kind, "Be kind", days=2)
    there.work()
    if not there.can_sanction:
        assert (last_delivery().state, warning()) == ("skipped", "")
        return
    assert (there.sanctions(), len(there.told())) == ({kind}, 1)
    undo_sanction(ana, made)
    there.work()
    assert (there.sanctions(), warning()) == (set(), "")


def test_the_staffs_own_ban_is_never_lifted(there, ana):
    author = there.comment(there.write(RUDE)).author
    if there.can_sanction:
        there.staff_bans()
    made = sanction(ana, author, "ban", "Be kind", days=2)
    there.work()
    undo_sanction(ana, made)
    there.work()
    assert (last_delivery().state, warning()) == ("skipped", "")
    assert not there.can_sanction or there.sanctions() == {"ban"}


def test_an_outage_is_shown_and_loses_no_decision(there, ana):
    comment = there.comment(ref := there.write(RUDE))
    with there.down():
        remove(ana, comment)
        there.work()
        assert warning()
    there.work()
    assert (there.shows(ref, RUDE), warning()) == (False, "")


def test_after_a_restart_it_catches_up_and_a_repeated_delivery_does_no_harm(there, community, ana):
    remove(ana, there.comment(ref := there.write(RUDE)))
    there.work()
    with there.away():
        # As if it had been killed before it could note that this was done.
        Delivery.objects.update(state="waiting")
        for text in chatter(there.backlog):
            there.write(text)
    there.work()
    assert community.comments.filter(is_account=False, is_live=True).count() == there.backlog + 1
    assert (there.shows(ref, RUDE), warning()) == (False, "")
