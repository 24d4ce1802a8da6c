"""Every link that was ever given out tells the truth."""

import pytest

from moderation.authors.sanctions import sanction, undo_sanction
from moderation.cases.claims import claim_next
from moderation.intake.incoming import Incoming
from moderation.labels.importing import import_labels
from moderation.models import Appeal, Origin
from moderation.policy.rules import add_rule
from moderation.review.undo import undo
from moderation.web.private_links import private_link
from tests.helpers import FINE, RUDE, THREAT, events, fresh, keep, remove, with_token
from tests.tab import Tab

DESK = "/c/forum/"


@pytest.fixture
def rules(community):
    return [add_rule(community, title) for title in ("Be kind", "No spam")]


@pytest.fixture
def comment(forum, ana, ben, rules):
    comment = forum.post(RUDE, id="1", author="tom")
    remove(ana, comment, rule=rules[0])
    return fresh(comment)


@pytest.fixture
def statement(comment, platform, client):
    link = events(platform)[-1]["statement_url"]
    return lambda: Tab(client, link)


def appeal(tab):
    return tab.press("Send appeal", text="Please look again.")


def test_a_second_removal_is_in_the_feed_and_the_old_link_appeals_it(
    forum, comment, statement, platform, ana, ben
):
    forum.edit(comment, THREAT)
    remove(ana, comment)
    last = events(platform)[-1]
    assert (last["revision"], last["status"], bool(last["statement_url"])) == (2, "removed", True)

    page = statement()
    assert THREAT in page.text
    assert all("Your appeal is waiting" in appeal(page).text for _ in range(2))

    remove(ben, comment, message="It is a threat.")
    assert (Appeal.objects.count(), "It is a threat." in statement().text) == (1, True)


def test_an_answer_shows_though_the_text_changed_and_the_new_removal_can_be_appealed(
    forum, comment, statement, ben
):
    appeal(statement())
    forum.edit(comment, THREAT)

    remove(ben, comment, message="That is worse.")

    assert all(part in statement().text for part in ("That is worse.", "Send appeal"))


def test_the_rule_stays_when_an_appeal_is_turned_down(comment, statement, ben, platform, client):
    appeal(statement())

    remove(ben, comment, message="No.")

    last = events(platform)[-1]
    assert (last["kind"], last["rule"], len(events(platform))) == ("decided", 1, 3)
    assert all("Be kind" in tab.text for tab in (statement(), Tab(client, last["statement_url"])))


def test_an_old_link_cites_the_rule_of_the_removal_that_stands(comment, statement, ana, rules):
    undo(ana, comment.decision.batch)
    remove(ana, comment, rule=rules[1])

    assert ("No spam" in statement().text, "Be kind" in statement().text) == (True, False)


def test_a_removal_after_an_upheld_appeal_can_be_appealed(comment, statement, ben, as_ada):
    appeal(statement())
    keep(ben, comment)
    assert "was removed" not in statement().text

    Tab(as_ada, f"{DESK}history/").press("Reverse")

    assert "upheld" not in statement().text
    assert "Your appeal is waiting" in appeal(statement()).text


def test_a_removal_in_imported_history_is_never_what_holds(community, forum, ana, client):
    import_labels(community, [(Incoming("old", RUDE, author="tom"), False)], origin=Origin.HISTORY)
    comment = community.comments.get()
    remove(ana, comment)
    forum.report(fresh(comment))
    remove(ana, fresh(comment))
    removal = fresh(comment).decision

    undo(ana, removal.batch)

    assert "has since been reversed" in client.get(private_link("statement", removal.pk)).text


def test_undoing_a_removal_ends_its_appeal(forum, comment, statement, ana):
    appeal(statement())

    undo(ana, comment.decision.batch)

    assert ("has since been reversed" in statement().text, "waiting" in statement().text) == (
        True,
        False,
    )
    assert claim_next(ana) == comment.case_id


def test_an_appeal_of_two_thousand_characters_may_have_line_breaks(statement):
    text = "\r\n".join(["x" * 99] * 20) + "x"

    assert "Your appeal is waiting" in statement().press("Send appeal", text=text).text


def test_an_escalated_appeal_against_the_only_admin_reaches_them(
    forum, ada, as_ada, as_ana, client, platform
):
    comment = forum.post(RUDE)
    remove(ada, comment)
    appeal(Tab(client, events(platform)[-1]["statement_url"]))
    assert "against your own decisions" in Tab(as_ada, DESK).text

    Tab(as_ana, DESK).press("Escalate")
    Tab(as_ada, DESK).press("Keep")

    assert fresh(comment).status == "visible"


class TestAgainstASanction:
    @pytest.fixture
    def ban(self, forum, ana, ben):
        return sanction(ana, forum.post(FINE, author="tom").author, "ban", "For spam")

    @pytest.fixture
    def statement(self, ban, client):
        link = private_link("sanction-statement", ban.pk)
        appeal(Tab(client, link))
        return lambda: Tab(client, link)

    def test_it_is_a_case_for_a_colleague(self, statement, ban, as_ana, as_ben):
        assert "1 appeal is against your own decisions" in Tab(as_ana, DESK).text
        assert "Please look again." in Tab(as_ana, f"{DESK}comments/").text
        desk = Tab(as_ben, DESK)
        assert all(part in desk.text for part in ("For spam", "Please look again."))

        assert "The work is done" in desk.press("Uphold").text
        assert (fresh(ban).stands, "was upheld" in statement().text) == (False, True)
        assert desk.press("Turn down", message="No").response.status_code == 409

    def test_turning_it_down_takes_a_message(self, statement, ban, as_ben):
        refused = Tab(as_ben, DESK).press("Turn down")
        assert "says why" in refused.text

        refused.press("Turn down", message="You did post spam.")
        assert (fresh(ban).stands, "You did post spam." in statement().text) == (True, True)

    def test_a_program_can_answer_it(self, statement, ban, ben):
        api = with_token(ben)
        case = api.post("/api/v1/queue/next", {"community": "forum"}).json()
        assert (case["comment"], case["sanction"]["author"]) == (None, "tom")

        sent = {"verdict": "keep", "version": case["version"]}
        answers = [api.post(f"/api/v1/cases/{case['id']}/decision", sent) for _ in range(2)]

        assert ([one.status_code for one in answers], fresh(ban).stands) == ([201, 409], False)

    def test_it_can_be_escalated(self, statement, as_ben, as_ada):
        desk = Tab(as_ben, DESK)
        desk.press("Escalate", note="He has a history")

        assert desk.press("Uphold").response.status_code == 409
        assert "He has a history" in Tab(as_ada, DESK).text

    def test_undoing_the_sanction_closes_it(self, statement, ban, ana, forum):
        undo_sanction(ana, ban)

        assert (forum.queue(), "was upheld" in statement().text) == ([], True)
