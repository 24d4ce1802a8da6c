import re
from gettext import GNUTranslations
from pathlib import Path

import pytest
from django.conf import settings as site

from moderation.accounts.members import remove_member
from moderation.cases.claims import claim_next
from moderation.labels.standing import standing_labels
from moderation.models import Appeal, Outbox
from moderation.policy.rules import add_rule
from moderation.record.errors import Conflict, Refused
from moderation.reports.receipt_mail import send_receipts
from moderation.reports.signed_links import report_link
from moderation.review.decide import decide
from moderation.review.undo import undo
from moderation.web.private_links import private_link
from tests.helpers import (
    FINE,
    RUDE,
    fresh,
    keep,
    later,
    remove,
    score_all,
    seen,
    taught,
    with_token,
)


@pytest.fixture
def removed(forum, ana, ben, community):
    comment = forum.post(RUDE, id="1", author="tom")
    forum.report(comment, reporter="rita-the-reporter", note="her note")
    remove(ana, comment, rule=add_rule(community, "Be kind"))
    return fresh(comment)


@pytest.fixture
def statement(removed, platform):
    return platform.get("/api/v1/comments/1").json()["statement_url"]


@pytest.fixture
def appealed(client, removed, statement):
    client.post(statement, {"text": "It was a joke between friends."})
    return fresh(removed)


def receipt(report):
    return private_link("receipt", report[0].pk)


def test_a_statement_gives_the_reasons_and_names_nobody(client, statement, platform):
    page = client.get(statement)

    for said in (RUDE, "Be kind", "By an automatic check.", "By a moderator.", "Send appeal"):
        assert said in page.text
    assert not re.search(r"rita|her note|\bana\b", page.text)
    assert page.headers["Referrer-Policy"] == "no-referrer"
    assert not page.cookies
    assert platform.get("/api/v1/events").json()["results"][-1]["statement_url"] == statement


def test_an_automatic_removal_says_so_and_its_appeal_goes_to_a_person(forum, client, platform, ana):
    forum.set(remove_threshold=0.6)
    comment = forum.post(RUDE, id="1")
    link = platform.get("/api/v1/comments/1").json()["statement_url"]
    assert "Automatically, by a model" in client.get(link).text

    client.post(link, {"text": "Please look"})
    score_all()

    assert claim_next(ana) == fresh(comment).open_case.pk


def test_a_link_opens_nothing_but_its_own_page(client, statement, removed):
    key = statement.split("key=")[1]
    id, signature = key.split(".")

    for path in [
        f"/receipt/?key={key}",
        f"/statement/?key={int(id) + 1}.{signature}",
        "/statement/",
    ]:
        assert client.get(path).status_code == 404


def test_an_appeal_is_for_a_different_moderator(appealed, ana, ben):
    assert claim_next(ana) is None
    with pytest.raises(Conflict, match="a colleague answers"):
        keep(ana, appealed)
    assert claim_next(ben) == appealed.case_id


def test_the_only_moderator_left_answers_it(appealed, ana, ben):
    remove_member(ben)

    assert claim_next(ana) == appealed.case_id


def test_an_upheld_appeal_restores_the_comment_and_corrects_the_label(
    appealed, ben, client, statement
):
    answer = keep(ben, appealed)

    assert (fresh(appealed).status, Outbox.objects.last().event.status) == ("visible", "visible")
    assert [label.value for label in standing_labels(ben.community)] == [False]
    assert "Your appeal was upheld" in client.get(statement).text

    undo(ben, answer.batch)

    assert (fresh(appealed).status, taught(ben.community)) == ("removed", {RUDE: True})
    assert "Your appeal is waiting" in client.get(statement).text


def test_an_author_whose_appeal_is_turned_down_can_read_why(
    appealed, ben, client, statement, platform
):
    with pytest.raises(Refused, match="says why"):
        remove(ben, appealed)
    api = with_token(ben)
    case = api.post("/api/v1/queue/next", {"community": "forum"}).json()
    answer = {"verdict": "remove", "version": case["version"], "message": "They did not laugh."}

    api.post(f"/api/v1/cases/{case['id']}/decision", answer)

    assert case["appeals"] == ["It was a joke between friends."]
    for link in (statement, platform.get("/api/v1/comments/1").json()["statement_url"]):
        assert "They did not laugh." in client.post(link, {"text": "Again!"}, follow=True).text
    assert (Appeal.objects.count(), fresh(appealed).open_case) == (1, None)


def test_an_appeal_can_be_made_for_six_months(client, statement):
    with later(days=185):
        assert "can no longer be appealed" in client.post(statement, {"text": "Late"}).text
    with later(days=183):
        client.post(statement, {"text": "In time"})

    assert Appeal.objects.get().text == "In time"


def test_an_appeal_outlives_the_comments_deletion(
    appealed, platform, as_ada, ada, client, statement
):
    platform.delete("/api/v1/comments/1")

    desk = as_ada.get("/c/forum/").text
    keep(ada, appealed)

    assert all(said in desk for said in ("has deleted this comment", "a joke between", "stupid"))
    assert fresh(appealed).status == "deleted"
    assert "Your appeal was upheld" in client.get(statement).text


def test_a_wave_does_not_answer_an_appeal_unseen(appealed, forum, ben):
    other = forum.post(RUDE)

    decide(ben, seen(other), "keep", wave=seen(appealed))

    assert fresh(appealed).open_case


def test_a_rejected_reporter_can_appeal_but_a_brigade_gets_one_second_look(forum, client, ana, ben):
    comment = forum.post(FINE)
    first = receipt(forum.report(comment))
    assert "outcome will appear here" in client.get(first).text
    keep(ana, comment)
    assert "The comment stays" in client.get(first).text

    client.post(first, {"text": "Look again"})
    decide(ben, seen(fresh(comment)), "keep", message="It is fine.")
    for number in range(6):
        client.post(receipt(forum.report(comment, f"fresh{number}")), {"text": "And again"})

    assert "It is fine." in client.get(first).text
    assert (Appeal.objects.count(), forum.queue()) == (1, [])


def test_a_reporter_is_written_to_once_in_their_language(
    forum, community, client, ana, settings, mailoutbox
):
    settings.CAN_SEND_EMAIL = True
    comment = forum.post(RUDE, id="1")
    form = {"reason": "abuse", "email": "rita@forum.test", "note": "buy pills"}
    page = client.post(
        report_link(community, "1", "rita"), form, follow=True, headers={"Accept-Language": "es"}
    )
    send_receipts()
    remove(ana, comment)
    send_receipts()
    assert ("Gracias" in page.text, mailoutbox) == (True, [])

    for _ in range(2):
        with later(minutes=5):
            send_receipts()

    (mail,) = mailoutbox
    assert (mail.to, mail.subject) == (["rita@forum.test"], "Hemos revisado tu denuncia")
    assert "The comment was removed" in client.get(mail.body.split()[-1]).text
    assert "pills" not in mail.body


def test_every_sentence_of_the_public_pages_has_its_spanish():
    folder = Path(site.LOCALE_PATHS[0])
    with (folder / "es/LC_MESSAGES/django.mo").open("rb") as file:
        spanish = GNUTranslations(file)
    pages = "".join(path.read_text() for path in folder.parent.rglob("*.html"))

    sentences = re.findall(r'{% translate "(.+?)" %}', pages)

    assert sentences
    assert [one for one in sentences if spanish.gettext(one) == one] == []


class TestPastedText:
    @pytest.fixture
    def paste(self, client, forum):
        forum.set(public_form=True, hold_threshold=0.5, remove_threshold=0.6)

        def paste(link, text):
            page = client.post(
                "/c/forum/report/", {"comment": link, "text": text, "reason": "abuse"}
            )
            score_all()
            return page

        return paste

    def test_it_is_marked_and_leads_to_no_automatic_action(self, paste, forum, as_ada, ada):
        paste("https://forum.test/9", RUDE)

        (comment,) = forum.queue()
        assert (comment.status, comment.wave) == ("visible", None)
        assert "A visitor pasted this text" in as_ada.get("/c/forum/").text
        remove(ada, comment)
        assert (Outbox.objects.count(), taught(forum.community)) == (0, {})

    def test_it_cannot_change_a_stored_comment(self, paste, forum):
        comment = forum.post(FINE, url="https://forum.test/1")

        paste("https://forum.test/1", RUDE)

        assert [revision.text for revision in comment.revisions.all()] == [FINE]
        assert (forum.queue(), fresh(comment).status) == ([comment], "visible")

    def test_its_link_must_be_a_web_address(self, paste, forum):
        assert "Give the whole link" in paste("javascript:alert(1)", RUDE).text
        assert forum.queue() == []
