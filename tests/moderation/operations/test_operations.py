import io
import logging
import subprocess
from unittest.mock import patch

from prometheus_client.parser import text_string_to_metric_families

from moderation.scoring.worker import score_a_round
from tests.helpers import RUDE, later
from tests.running import FLAGDESK, Site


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
