import io
import logging
import subprocess
from base64 import b32decode
from unittest.mock import patch

import pytest
from django.test import Client
from django_otp.oath import totp
from prometheus_client.parser import text_string_to_metric_families

from moderation.scoring.worker import score_a_round
from tests.helpers import RUDE, later
from tests.running import FLAGDESK, Site

PASSWORD = "correct horse battery"


@pytest.fixture
def with_password(ana):
    ana.user.email = "ana@forum.test"
    ana.user.set_password(PASSWORD)
    ana.user.save()


def signs_in(password=PASSWORD, **more):
    return (
        Client().post("/sign-in/", {"username": "ana", "password": password, **more}).status_code
        == 302
    )


def test_with_two_factor_on_a_password_is_not_enough_and_a_code_works_once(
    with_password, as_ana, settings
):
    settings.OTP_TOTP_THROTTLE_FACTOR = 0
    key = b32decode(as_ana.get("/account/two-factor/").context["key"])
    assert signs_in()

    as_ana.post("/account/two-factor/", {"code": totp(key)})

    code = totp(key, drift=1)
    assert [signs_in(), signs_in(code="1"), signs_in(code=code), signs_in(code=code)] == [
        False,
        False,
        True,
        False,
    ]
    assert "not the current code" in as_ana.post("/account/two-factor/", {"code": "1"}).text


def test_a_password_is_reset_by_one_mail(with_password, client, settings, mailoutbox):
    settings.CAN_SEND_EMAIL = True
    for _ in range(2):
        client.post("/reset/", {"email": "ana@forum.test"})

    (mail,) = mailoutbox
    form = client.get(next(word for word in mail.body.split() if word.startswith("http"))).url
    client.post(form, dict.fromkeys(("new_password1", "new_password2"), "a new long phrase"))

    assert (signs_in(), signs_in("a new long phrase")) == (False, True)


def test_metrics_need_the_token_and_give_the_backlog(forum, client, settings):
    forum.post(RUDE)
    forum.send()
    assert client.get("/metrics", headers={"Authorization": "Bearer "}).status_code == 404
    settings.METRICS_TOKEN = "secret"

    text = client.get("/metrics", headers={"Authorization": "Bearer secret"}).text

    found = {
        s.name: s.value for family in text_string_to_metric_families(text) for s in family.samples
    }
    assert [
        found[f"flagdesk_{name}"] for name in ("comments_total", "scoring_jobs", "open_cases")
    ] == [2, 1, 1]


def test_an_admin_sees_that_scoring_has_stalled(forum, as_ada):
    forum.send()

    with later(minutes=6), patch("moderation.scoring.worker._score_a_batch", return_value=False):
        score_a_round()
        assert "over five minutes behind" in as_ada.get("/c/forum/").text


def test_a_crash_logs_its_place_and_no_text_or_secret(platform):
    platform.raise_request_exception, log = False, io.StringIO()
    handler = next(one for one in logging.getLogger().handlers if one.name == "stderr")

    with (
        patch.object(handler, "stream", log),
        patch("moderation.api.platform.erase_author", side_effect=ValueError(RUDE)),
    ):
        platform.delete("/api/v1/authors/private-name?key=secret")

    assert all(
        part in log.getvalue() for part in ("500 on api/v1/authors/", "platform.py", "ValueError")
    )
    assert not any(part in log.getvalue() for part in (RUDE, "private-name", "secret"))


def test_djangos_deployment_check_is_clean_behind_a_tls_proxy(tmp_path):
    site = Site(tmp_path, FLAGDESK_URL="https://flagdesk.test", FLAGDESK_PROXIES="1")
    line = [*FLAGDESK, "check", "--deploy", "--fail-level", "WARNING"]

    found = subprocess.run(line, env=site.environment, capture_output=True, text=True, check=False)

    assert found.returncode == 0, found.stderr
