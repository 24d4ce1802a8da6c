import pytest

from moderation.alerts.announce import send_alerts
from moderation.review.escalate import escalate
from moderation.teams.teams import add_team
from tests.helpers import RUDE, THREAT, automate, fresh, later
from tests.tab import Tab


@pytest.fixture
def by_mail(forum, settings, mailoutbox):
    settings.CAN_SEND_EMAIL = True
    forum.set(alert_email="mods@forum.test")
    return mailoutbox


@pytest.fixture
def chat(forum, endpoint):
    forum.set(alert_webhook=endpoint.url)
    return endpoint


def test_one_urgent_alert_never_mutes_the_next_and_none_quotes_a_comment(forum, by_mail):
    for count in (10, 0, 1):
        forum.post_many([THREAT] * count)
        send_alerts()
    assert [mail.body.split(": ")[1].split(".")[0] for mail in by_mail] == [
        "10 new urgent cases",
        "1 new urgent case",
    ]
    assert THREAT not in by_mail[0].body


def test_the_team_hears_first_and_the_admins_once_it_is_overdue(forum, community, by_mail, ana):
    add_team(community, "Safety", [ana.pk], alert_email="safety@forum.test")
    automate(community, "route:Safety", category_at_least={"threat": 0.5})
    forum.post(THREAT)
    for minutes in (0, 59, 61, 62):
        with later(minutes=minutes):
            send_alerts()
    assert [mail.to for mail in by_mail] == [["safety@forum.test"], ["mods@forum.test"]]
    assert "1 urgent case overdue" in by_mail[1].body


@pytest.mark.parametrize("has", ["no channel", "no member"])
def test_the_admins_hear_at_once_if_the_team_cannot_act(forum, community, by_mail, ana, has):
    members, address = ([ana.pk], "") if has == "no channel" else ([], "safety@forum.test")
    add_team(community, "Safety", members, alert_email=address)
    automate(community, "route:Safety", category_at_least={"threat": 0.5})
    forum.post(THREAT)
    send_alerts()
    send_alerts()
    assert [mail.to for mail in by_mail].count(["mods@forum.test"]) == 1


def test_a_team_hears_of_an_urgent_case_that_is_escalated_to_it(forum, community, by_mail, ana):
    team = add_team(community, "Safety", [ana.pk], alert_email="safety@forum.test")
    comment = forum.post(THREAT)
    send_alerts()
    escalate(ana, comment.case_id, comment.version, "", team.pk)
    send_alerts()
    assert by_mail[-1].to == ["safety@forum.test"]


def test_a_failed_alert_shows_on_every_page_with_its_cause(forum, chat, settings, as_ada):
    settings.PRIVATE_HOSTS, chat.status = [chat.host], 404
    forum.post(THREAT)
    send_alerts()
    assert "It answered 404" in Tab(as_ada, "/c/forum/history/").text


def test_a_test_goes_to_the_address_that_was_just_typed(forum, by_mail, as_ada):
    tab = Tab(as_ada, "/c/forum/settings/alerts/")
    assert "Sent a test" in tab.press("Save and send", alert_email="new@forum.test").text
    assert [mail.to for mail in by_mail] == [["new@forum.test"]]


def test_an_overdue_case_is_announced_once(forum, by_mail):
    forum.post(RUDE)

    for hours in (1, 25, 26):
        with later(hours=hours):
            send_alerts()

    assert ["1 more case overdue" in mail.body for mail in by_mail] == [True]


def test_a_chat_webhook_that_failed_is_tried_again(forum, chat, settings):
    settings.PRIVATE_HOSTS = [chat.host]
    forum.post(THREAT)
    chat.status = 500
    send_alerts()
    assert "failed" in fresh(forum.community).alert_error

    chat.status = 204
    send_alerts()

    assert "1 new urgent case." in chat.bodies[1]["text"]
    assert not fresh(forum.community).alert_error


def test_a_private_address_is_not_called_unless_the_operator_allows_it(forum, chat):
    forum.post(THREAT)

    send_alerts()

    assert chat.bodies == []
    assert "failed" in fresh(forum.community).alert_error
