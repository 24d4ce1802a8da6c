from urllib.parse import urlsplit

import pytest

from moderation.models import Notice, Report
from moderation.reports.signed_links import report_link
from moderation.review.undo import undo
from tests.helpers import CLEARED, FINE, fresh, keep, remove, score_all


def test_a_reported_comment_reaches_a_person_and_gets_both_models(forum):
    comment = forum.post(CLEARED)
    assert list(comment.score.stages) == ["tiered"]

    forum.report(comment)
    score_all()

    assert forum.queue() == [comment]
    assert set(fresh(comment).score.stages) == {"tiered", "bert"}


def test_a_report_reaches_a_person_even_after_an_automatic_removal(forum):
    forum.set(review_threshold=0.01, remove_threshold=0.01)

    comment = forum.reported("You fool.")

    assert (comment.status, forum.queue()) == ("removed", [comment])


def test_one_user_reporting_ten_times_is_one_report(forum):
    comment = forum.post()

    new = [forum.report(comment)[1] for _ in range(10)]

    assert new == [True] + [False] * 9
    assert Report.objects.count() == 1


def test_fifty_reports_on_a_kept_comment_leave_it_kept_and_show_as_one_burst(forum, ana, as_ana):
    comment = forum.reported()
    keep(ana, comment)

    for number in range(50):
        forum.report(comment, reporter=f"fresh{number}")

    assert (fresh(comment).status, forum.queue()) == ("visible", [])
    assert Notice.objects.get().count == 51
    assert as_ana.get("/c/forum/").text.count("Burst of reports") == 1


def test_reports_on_several_of_an_authors_comments_are_a_burst(forum):
    for number, comment in enumerate(forum.post_many(["one", "two", "three"] * 2, author="tom")):
        forum.report(comment, reporter=f"fresh{number}")

    assert Notice.objects.get().author.name == "tom"


def test_a_report_that_came_while_a_decision_stood_opens_a_case_on_undo(forum, ana):
    comment = forum.post()
    decision = keep(ana, comment)
    forum.report(comment)

    undo(ana, decision.batch)

    assert forum.queue() == [comment]


def test_a_reporter_who_is_usually_right_counts_for_more(forum, ana):
    for reporter, decide in [("right", remove), ("wrong", keep)] * 3:
        comment = forum.post()
        forum.report(comment, reporter)
        decide(ana, comment)
    first, second = forum.post_many([FINE, FINE])

    forum.report(first, "wrong")
    forum.report(second, "right")

    assert forum.queue() == [second, first]


class TestPage:
    @pytest.fixture
    def link(self, forum, community):
        forum.post(id="a/1")
        return "{0.path}?{0.query}".format(urlsplit(report_link(community, "a/1", "rita")))

    def test_a_signed_link_shows_the_comment_and_files_a_report(self, client, link):
        assert FINE in client.get(link).text

        answer = client.post(link, {"reason": "spam", "note": "an advert"}, follow=True)

        assert "Thank you" in answer.text
        report = Report.objects.get()
        assert (report.reporter.name, report.note) == ("rita", "an advert")

    def test_a_changed_link_is_not_found(self, client, link):
        assert client.get(link.replace("rita", "rosa")).status_code == 404

    def test_the_public_form_is_closed_by_default(self, client, link):
        assert client.get("/c/forum/report/").status_code == 404

    def test_the_public_form_finds_a_comment_by_its_link_and_shows_no_text(self, client, forum):
        forum.set(public_form=True)
        comment = forum.post(id="1", url="https://forum.test/1")

        assert FINE not in client.get("/c/forum/report/?comment=1").text
        client.post("/c/forum/report/", {"comment": "https://forum.test/1", "reason": "spam"})

        assert forum.queue() == [comment]
        assert "127.0.0.1" not in Report.objects.get().reporter.name

    def test_one_visitor_cannot_flood_the_queue(self, client, forum):
        forum.set(public_form=True)

        answers = [
            client.post("/c/forum/report/", {"comment": comment.external_id, "reason": "spam"})
            for comment in forum.post_many([FINE] * 21)
        ]

        assert [answer.status_code for answer in answers] == [302] * 20 + [429]
