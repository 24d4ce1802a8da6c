import pytest

from moderation.alerts.send import send_alerts
from tests.helpers import RUDE, THREAT, fresh, later


@pytest.fixture
def by_mail(forum, settings, mailoutbox):
    settings.CAN_SEND_EMAIL = True
    forum.set(alert_email="mods@forum.test")
    return mailoutbox


@pytest.fixture
def chat(forum, endpoint):
    forum.set(alert_webhook=endpoint.url)
    return endpoint


def test_a_wave_of_threats_sends_one_alert_that_quotes_none(forum, by_mail):
    for _ in range(2):
        forum.post_many([THREAT] * 10)
        send_alerts()

    assert len(by_mail) == 1
    assert "10 new urgent cases" in by_mail[0].body
    assert THREAT not in by_mail[0].body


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
