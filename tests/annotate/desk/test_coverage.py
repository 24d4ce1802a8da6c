"""Which comments one decision, escalation or skip covers."""

import pytest

from annotate.analytics.daily import recent_figures
from annotate.labelling.jobs import label_a_file
from moderation.intake.incoming import Incoming
from moderation.labels.importing import import_labels
from tests.helpers import FINE, RUDE, THREAT, chatter, events, fresh, remove, score_all, taught
from tests.tab import Tab

DESK = "/c/forum/"
LINES = ["you", "are a", "stupid", "idiot"]


def statuses(comments):
    return [fresh(comment).status for comment in comments]


@pytest.mark.parametrize(("row", "said"), [(0, "Kept the comment"), (1, "Kept 4 comments")])
def test_reverse_covers_what_went_with_its_own_row(forum, as_ana, row, said):
    lines = [forum.post(text, author="tom", thread="t") for text in LINES]
    other = forum.post(THREAT, author="ulf")
    listing = Tab(as_ana, f"{DESK}comments/")
    listing.press("Remove", seen=listing.rows("tom", "ulf"))
    history = Tab(as_ana, f"{DESK}history/")

    assert history.text.count("with 3 more") == 1
    assert said in history.press("Reverse", row).text
    first, second = ("removed", "visible") if row == 0 else ("visible", "removed")
    assert statuses([*lines, other]) == [first] * 4 + [second]


def test_reversing_a_split_message_labels_none_of_its_lines(forum, as_ana):
    for text in LINES:
        forum.post(text, author="tom", thread="t")
    Tab(as_ana, DESK).press("Keep")
    labels = taught(forum.community)

    Tab(as_ana, f"{DESK}history/").press("Reverse")

    assert taught(forum.community).keys() == labels.keys()


def test_remove_all_takes_what_a_colleague_holds_and_is_in_the_history(forum, as_ana, as_ben):
    comments = forum.post_many([*[RUDE] * 12, *chatter(2)], author="tom")
    bens = Tab(as_ben, DESK)

    author = Tab(as_ana, f"{DESK}authors/{comments[0].author_id}/")
    done = author.press("Apply", kind="remove_all", reason="Spam")

    assert set(statuses(comments)) == {"removed"}
    assert "14 comments" in done.text
    assert "with 13 more" in Tab(as_ana, f"{DESK}history/").text
    assert "ana already removed" in bens.press("Keep").text
    assert taught(forum.community) == {}


def test_a_ban_clears_the_authors_waiting_comments_in_the_same_step(forum, as_ana):
    waiting = forum.post_many(chatter(20, RUDE), author="tom")
    harmless, others = forum.post(FINE, author="tom"), forum.reported(FINE, author="ulf")

    after = Tab(as_ana, DESK).press("Apply", kind="ban", reason="Abuse", clears="on")

    assert (set(statuses(waiting)), fresh(harmless).status) == ({"removed"}, "visible")
    assert ("20 comments" in after.text, forum.queue()) == (True, [others])

    Tab(as_ana, f"{DESK}authors/{harmless.author_id}/").press("Undo")
    assert (set(statuses(waiting)), len(forum.queue())) == ({"visible"}, 21)


def test_a_wave_is_escalated_whole_and_an_admin_decides_it_at_once(forum, as_ana, as_ben, as_ada):
    wave = forum.post_many([RUDE] * 10)

    after = Tab(as_ana, DESK).press("Escalate")

    assert "Escalated 10 cases" in after.text
    assert all("10 escalated cases wait" in tab.text for tab in (after, Tab(as_ben, DESK)))
    Tab(as_ada, DESK).press("Remove")
    assert set(statuses(wave)) == {"removed"}


def test_a_wave_takes_in_no_history_and_no_upload(forum, community, as_ana, platform):
    import_labels(community, [(Incoming("old", RUDE), None)])
    label_a_file(community, [Incoming("upload/1", RUDE)], name="job")
    score_all()
    forum.post_many([RUDE] * 2)

    assert "Removed 2 comments" in Tab(as_ana, DESK).press("Remove").text
    assert {event["comment"] for event in events(platform)} == {"c1", "c2"}


def test_a_decision_on_history_is_a_label_and_says_that_it_goes_no_further(
    community, as_ana, platform
):
    import_labels(community, [(Incoming("old", RUDE), None)])
    listing = Tab(as_ana, f"{DESK}comments/?everything=on")

    after = listing.press("Remove", seen=listing.rows("stupid"))

    assert "The platform is not told" in after.text
    assert (events(platform), taught(community)) == ([], {RUDE: True})
    assert recent_figures(community, 1)[1].counts["removed"] == 0


def test_history_that_is_reported_becomes_live(forum, community, ana, platform):
    import_labels(community, [(Incoming("old", RUDE), None)])
    comment = community.comments.get()
    remove(ana, comment)

    forum.report(comment)
    assert forum.queue() == [comment]

    remove(ana, comment)
    assert [(e["comment"], e["status"]) for e in events(platform)] == [("old", "removed")]


def test_an_undo_says_what_it_could_not_take_back(forum, as_ana):
    wave = forum.post_many([RUDE] * 3)
    after = Tab(as_ana, DESK).press("Remove")
    forum.edit(wave[2], FINE)

    assert "but for 1 comment" in after.press("Undo").text


def test_a_reported_line_keeps_a_case_when_it_leaves_its_message(forum):
    lines = [forum.post(text, author="tom", thread="t") for text in LINES]
    forum.report(lines[0])

    forum.edit(lines[0], FINE)

    assert lines[0] in forum.queue()
