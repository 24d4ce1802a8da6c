import subprocess
import sys

import pytest

from moderation.models import ApiKey, PersonalToken
from tests.helpers import RUDE

CHECKS = "not_a_server_error,status_code_conformance,response_schema_conformance"


@pytest.mark.slow
def test_schemathesis_finds_no_500_and_no_answer_that_breaks_the_schema(
    live_server, forum, ana, tmp_path
):
    forum.post(RUDE, id="0", author="0")
    key, token = ApiKey.issue(community=forum.community), PersonalToken.issue(user=ana.user)

    for secret, which in [(key, "--exclude-path-regex"), (token, "--include-path-regex")]:
        line = [
            *(sys.executable, "-m", "schemathesis.cli", "run", f"{live_server.url}/api/v1/schema"),
            *("--header", f"Authorization: Bearer {secret}", which, "queue|cases"),
            *("--checks", CHECKS, "--phases", "fuzzing", "--max-examples", "20"),
            *("--seed", "1", "--suppress-health-check", "all"),
        ]
        found = subprocess.run(line, cwd=tmp_path, capture_output=True, text=True, check=False)
        assert found.returncode == 0, found.stdout[-4000:] + found.stderr
        assert "passed" in found.stdout


def test_the_reference_is_served_without_a_cdn(live_server, page):
    hosts = set()
    page.on("request", lambda request: hosts.add(request.url.split("/")[2]))

    page.goto(f"{live_server.url}/api/v1/docs")

    page.get_by_text("/api/v1/reports", exact=True).wait_for()
    assert {host for host in hosts if "localhost" in host or "." in host} == {
        live_server.url.split("/")[2]
    }
