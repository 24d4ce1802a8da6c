import re
import time
from unittest.mock import patch

import pytest
from allauth.account.models import EmailAddress
from allauth.mfa.totp.internal.auth import TOTP, format_hotp_value, generate_totp_secret, hotp_value
from django.core.cache import cache
from django.core.management import call_command
from django.test import Client

from moderation.accounts.members import add_member
from moderation.accounts.sign_in_links import sign_in_link
from moderation.models import User
from tests.helpers import fresh, signed_in, with_token
from tests.tab import Tab

PASSWORD = "correct horse battery"
NEW = "a new and longer phrase"


@pytest.fixture(autouse=True)
def with_password(ana, settings):
    settings.CAN_SEND_EMAIL = True
    cache.clear()
    ana.user.email = "ana@forum.test"
    EmailAddress.objects.create(user=ana.user, email=ana.user.email, primary=True, verified=True)
    ana.user.set_password(PASSWORD)
    ana.user.save()


@pytest.fixture
def secret(ana):
    TOTP.activate(ana.user, secret := generate_totp_secret())
    return secret


def code(secret, steps_ahead=0):
    return format_hotp_value(hotp_value(secret, int(time.time()) // 30 + steps_ahead))


def sign_in(name="ana", password=PASSWORD, **client):
    return Tab(Client(**client), "/sign-in/").press("Sign in", login=name, password=password)


def by_link(user):
    client = Client()
    return Tab(client, response=client.post(sign_in_link(user), follow=True))


def confirmed(path):
    """Open a page that may ask for the password again."""
    client = sign_in().client
    Tab(client, "/account/confirm/").press("Confirm", password=PASSWORD)
    return Tab(client, path)


def is_in(tab):
    return tab.client.get("/account/").status_code == 200


def works(api):
    return api.post("/api/v1/queue/next", {"community": "forum"}).status_code != 401


def link_in(mail):
    return re.search(r"http\S+", mail.body)[0]


@pytest.mark.parametrize("typed", ["Mª Luisa", "ma luisa", " MA  LUISA "])
def test_a_name_signs_in_however_it_is_spelled(community, typed):
    user = add_member(community, "Mª Luisa").user
    user.set_password(PASSWORD)
    user.save()
    assert is_in(sign_in(typed))


def test_two_names_that_an_earlier_release_kept_apart_both_sign_in(community):
    other = User.objects.create_user("Ana", password=NEW)
    community.members.create(user=other)
    assert is_in(sign_in("Ana", NEW))
    assert is_in(sign_in("ana"))


def test_guessing_is_stopped_for_a_stated_time_and_locks_nobody_else_out():
    for guess in "0123456789":
        sign_in("ANA", guess)
    assert "Wait 15 minutes" in sign_in().text
    assert is_in(sign_in(REMOTE_ADDR="10.0.0.2"))
    with patch("time.time", return_value=time.time() + 15 * 60):
        assert is_in(sign_in())


def test_a_new_member_is_asked_for_a_password_until_they_have_one(community):
    asked = by_link(add_member(community, "cy").user)
    assert "Choose how you will sign in" in Tab(asked.client, "/c/forum/").text
    desk = asked.press("Set password", new_password1=NEW, new_password2=NEW)
    assert "Choose how" not in desk.text
    assert is_in(sign_in("cy", NEW))


def test_without_a_link_a_new_password_takes_the_old(ana):
    tab = Tab(signed_in(ana), "/account/password/new/")
    tab.press("Change Password", oldpassword="wrong", password1=NEW, password2=NEW)
    assert not is_in(sign_in(password=NEW))


@pytest.mark.parametrize("way", ["mail", "link", "old password"])
def test_a_new_password_ends_tokens_links_and_sessions(ana, mailoutbox, way):
    api, session = with_token(ana), signed_in(ana)
    if way == "link":
        tab = by_link(ana.user)
    link = sign_in_link(ana.user)
    if way == "link":
        tab.press("Set password", new_password1=NEW, new_password2=NEW)
    elif way == "mail":
        Tab(Client(), "/reset/").press("Send", email="ana@forum.test")
        Tab(Client(), link_in(mailoutbox[0])).press("Change", password1=NEW, password2=NEW)
    else:
        tab = Tab(signed_in(ana), "/account/password/")
        tab.press("Change", oldpassword=PASSWORD, password1=NEW, password2=NEW)
    (stranger := Client()).post(link)
    assert not works(api)
    assert [one.get("/account/").status_code for one in (session, stranger)] == [302, 302]
    assert (is_in(sign_in()), is_in(sign_in(password=NEW))) == (False, True)


def test_the_reset_page_says_when_no_mail_was_sent(mailoutbox):
    def ask():
        return Tab(Client(), "/reset/").press("Send", email="ana@forum.test").text

    with patch("django.core.mail.EmailMessage.send", side_effect=ConnectionRefusedError):
        assert "was not sent" in ask()
    assert ["Look in your mailbox" in ask() for _ in range(2)] == [True, True]
    assert "Nothing was done or sent" in ask()
    assert len(mailoutbox) == 2


def test_the_address_changes_by_itself_once_it_is_confirmed(ana, mailoutbox):
    tab = confirmed("/account/email/").press("Change Email", email="new@forum.test")
    assert fresh(ana.user).email == "ana@forum.test"
    Tab(tab.client, link_in(mailoutbox[0])).press("Confirm")
    assert fresh(ana.user).email == "new@forum.test"
    assert is_in(sign_in())


def test_two_factor_is_turned_on_with_a_code_that_may_have_a_space():
    tab = confirmed("/account/two-factor/totp/activate/")
    now = code(tab.response.context["form"].secret)
    assert "Recovery Codes" in tab.press("Activate", code=f"{now[:3]} {now[3:]}").text
    assert not is_in(sign_in())


def test_a_code_works_once(secret):
    now = code(secret)
    tries = [is_in(sign_in().press("Sign In", code=one)) for one in ("1", now, now)]
    assert tries == [False, True, False]


def test_a_link_does_not_skip_two_factor_and_turning_it_off_takes_a_code(ana, secret):
    asked = by_link(ana.user)
    assert not is_in(asked)
    asked.press("Sign In", code=code(secret))
    off = Tab(asked.client, "/account/two-factor/totp/deactivate/")
    off = off.press("Confirm", password=PASSWORD)
    off.press("Deactivate")
    assert not is_in(sign_in())
    off.press("Deactivate", code=code(secret, 1))
    assert is_in(sign_in())


def test_the_operator_can_turn_off_two_factor_and_that_is_logged(community, secret):
    call_command("reset_two_factor", "ana")
    assert is_in(sign_in())
    assert community.admin_log.latest("pk").action == "Turned off two-factor for ana"
