"""What happened in a period is counted once, and stays counted."""

import pytest
from django.utils import timezone

from annotate.analytics.daily import recent_figures
from annotate.analytics.transparency import transparency
from moderation.appeals.file import file_appeal
from moderation.authors.sanctions import sanction, undo_sanction
from moderation.intake.delete import delete_comment
from moderation.privacy.erase import erase_author
from moderation.review.undo import undo
from moderation.web.private_links import private_link
from tests.helpers import FINE, RUDE, THREAT, chatter, keep, later, remove
from tests.tab import Tab

REPORTS, REMOVALS = ("Reports, by reason", "All"), ("Removals, by rule", "All")


@pytest.fixture
def today(community):
    day = timezone.localdate()
    return lambda: {figure[:3]: figure.value for figure in transparency(community, day, day)}


def test_an_upheld_appeal_takes_back_no_removal_and_no_reports_outcome(
    forum, community, ana, ben, as_ben, client, today
):
    comment = forum.reported(FINE)
    file_appeal(community, remove(ana, comment), "Please")
    keep(ben, comment)
    author = forum.post_many(chatter(3), author="tom")[0].author
    link = private_link("sanction-statement", sanction(ana, author, "remove_all", "Spam").pk)
    client.post(link, {"text": "Please"})
    Tab(as_ben, "/c/forum/").press("Uphold")

    figures = today()

    assert (figures[*REMOVALS, "Removals"], figures[*REPORTS, "Led to removal"]) == (4, 1)
    assert figures["Appeals", "Authors, on a sanction", "Decision reversed"] == 1


def test_a_flag_is_overruled_whenever_a_person_keeps_its_text(forum, ana, ben, today):
    comments = forum.post_many(chatter(6, RUDE))
    keep(ana, comments[0])
    for comment in comments[1:]:
        remove(ana, comment)
    reversals = [keep(ben, comment) for comment in comments[1:]]
    undo(ben, reversals[0].batch)

    flagging = [
        today()["The model", "Flagging for review", name]
        for name in ("Uses", "Overruled by a person")
    ]
    assert flagging == [6, 5]
    assert recent_figures(forum.community, 1)[1].share_confirmed == 1 / 6


def test_what_was_never_taken_down_is_no_removal(forum, community, ana, client, today):
    forum.set(public_form=True)
    client.post(
        "/c/forum/report/", {"comment": "https://a.test/1", "text": RUDE, "reason": "abuse"}
    )
    delete_comment(community, forum.reported(FINE).pk)
    for comment in forum.queue():
        remove(ana, comment)
    undo(ana, remove(ana, forum.post(THREAT)).batch)

    figures = today()

    assert (figures[*REMOVALS, "Removals"], figures[*REPORTS, "Led to removal"]) == (0, 0)
    assert figures[*REPORTS, "Upheld, with nothing to remove"] == 2


def test_a_period_that_is_over_never_changes(forum, community, ana, ben, client, today):
    waiting, undone, appealed, answered = (
        forum.reported(text, author="tom") for text in chatter(4, RUDE)
    )
    removal = remove(ana, undone)
    for comment in (appealed, answered):
        file_appeal(community, remove(ana, comment), "Please")
    answer = keep(ben, answered)
    ban, warning = (sanction(ana, waiting.author, kind, "Abuse") for kind in ("ban", "warn"))
    client.post(private_link("sanction-statement", warning.pk), {"text": "Please"})
    before = today()

    with later(days=2):
        forum.report(waiting, reason="threat")
        keep(ana, waiting)
        undo(ana, removal.batch)
        keep(ben, appealed)
        undo(ben, answer.batch)
        undo_sanction(ana, ban)
        erase_author(community, "tom")

    assert today() == before
