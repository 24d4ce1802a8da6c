"""Nothing that a reporter says is dropped, and their receipt is theirs alone."""

import pytest

from moderation.models import Notice, Revision
from moderation.privacy.erase import erase_author
from moderation.reports.signed_links import report_link
from tests.helpers import FINE, RUDE, fresh, keep, receipt_of, remove, score_all
from tests.tab import Tab


@pytest.fixture
def comment(forum):
    forum.set(public_form=True)
    return forum.post(FINE, id="1", author="tom", url="https://forum.test/t/1?page=2")


@pytest.fixture
def form(comment, client, community):
    return lambda reporter="": Tab(client, report_link(community, "1", reporter))


def test_two_unnamed_reporters_behind_one_address_are_both_heard(form, comment, as_ana):
    first = form().press("Send report", reason="spam")
    second = form().press("Send report", reason="threat", note="He means it")

    assert first.url != second.url
    assert fresh(comment).open_case.urgent_since
    assert "He means it" in Tab(as_ana, "/c/forum/").text


def test_one_address_counts_once_however_often_it_reports(form, comment, platform):
    page = form()
    assert (
        page.press("Send report", reason="spam").url == page.press("Send report", reason="spam").url
    )
    for _ in range(6):
        form().press("Send report", reason="spam")

    assert platform.get("/api/v1/comments/1").json()["reports"] == 1
    assert (fresh(comment).open_case.report_weight, Notice.objects.count()) == (1, 0)


def test_reporting_again_corrects_the_reason_and_the_note(form, comment, as_ana, client):
    first = form("rita").press("Send report", reason="spam", note="Oops")
    form("rita").press("Send report", reason="threat", note="He means it")

    desk = Tab(as_ana, "/c/forum/").text
    assert all(part in desk for part in ("1 report", "He means it", "Urgent"))
    assert "Oops" not in desk
    assert "A threat of violence" in Tab(client, first.url).text


def test_a_report_is_corrected_from_its_receipt(form, comment):
    receipt = form().press("Send report", reason="threat")

    receipt.press("Correct report", reason="spam")

    case = fresh(comment).open_case
    assert (case.urgent_since, case.report_weight) == (None, 1)


def test_a_withdrawn_report_closes_the_case_that_only_it_opened(form, forum, comment):
    rita, rosa = (form(name).press("Send report", reason="spam") for name in ("rita", "rosa"))

    assert "withdrawn" in rita.press("Withdraw").text
    assert forum.queue() == [comment]
    rosa.press("Withdraw")
    score_all()
    assert forum.queue() == []


def test_withdrawing_a_report_hides_nothing_that_the_model_flags(forum, platform):
    sent = {"comment": {"id": "2", "text": RUDE}, "reporter": "tom", "reason": "spam"}
    id = platform.post("/api/v1/reports", sent).json()["id"]
    score_all()

    assert [platform.delete(f"/api/v1/reports/{id}").status_code for _ in range(2)] == [204, 204]
    score_all()

    assert [comment.external_id for comment in forum.queue()] == ["2"]


def test_a_report_that_was_answered_cannot_be_withdrawn(form, comment, ana):
    receipt = form().press("Send report", reason="spam")
    keep(ana, comment)

    assert "has been reviewed already" in receipt.press("Withdraw").text


def test_the_first_to_allege_a_threat_reopens_a_kept_comment_and_no_one_after(
    forum, comment, ana, client
):
    forum.report(comment, "rita", "spam")
    keep(ana, comment)

    receipt = receipt_of(forum.report(comment, "rosa", "threat"))
    assert (forum.queue(), "The comment stays" in Tab(client, receipt).text) == ([comment], False)

    keep(ana, comment)
    for reporter, reason in [("ruth", "threat"), ("rosa", "spam"), ("rosa", "threat")]:
        forum.report(comment, reporter, reason)
    assert forum.queue() == []


@pytest.mark.parametrize("gone", ["deleted", "removed"])
def test_a_report_link_shows_no_text_that_the_platform_does_not(form, comment, platform, ana, gone):
    platform.delete("/api/v1/comments/1") if gone == "deleted" else remove(ana, comment)

    assert FINE not in form().text


def test_a_link_with_tracking_parameters_finds_the_stored_comment(client, forum, comment):
    link = "https://forum.test/t/1?utm_source=mail&page=2&fbclid=x"

    Tab(client, "/c/forum/report/").press("Send report", comment=link, text=FINE, reason="spam")

    assert forum.queue() == [comment]


class TestPasted:
    @pytest.fixture
    def receipt(self, client, comment):
        pasted = {"comment": "https://short.test/x", "text": f"Tom wrote: {FINE.upper()}"}
        receipt = Tab(client, "/c/forum/report/").press("Send report", reason="abuse", **pasted)
        score_all()
        return lambda: Tab(client, receipt.url)

    def test_its_receipt_does_not_say_that_anything_was_removed(self, receipt, as_ana):
        Tab(as_ana, "/c/forum/").press("Remove")

        assert ("agreed with you" in receipt().text, "was removed" in receipt().text) == (
            True,
            False,
        )

    def test_it_goes_when_the_person_whom_it_quotes_is_erased(self, receipt, community, forum):
        erase_author(community, "tom")

        assert (set(Revision.objects.values_list("text", flat=True)), forum.queue()) == ({""}, [])

    def test_an_admin_can_erase_it(self, receipt, as_ada, as_ana, forum):
        assert "Erase this text" not in Tab(as_ana, "/c/forum/").text

        Tab(as_ada, f"/c/forum/comments/{forum.queue()[0].pk}/").press("Erase this text")

        assert [revision.text for revision in Revision.objects.order_by("pk")] == [FINE, ""]
        assert "closed without a decision" in receipt().text


def test_a_report_cannot_be_corrected_without_end(form):
    receipt = form().press("Send report", reason="spam")

    pages = [receipt.press("Correct report", note=str(number)) for number in range(21)]

    assert ["changed too often" in page.text for page in pages] == [False] * 20 + [True]
