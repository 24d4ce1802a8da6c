import os
import subprocess
from pathlib import Path

import pytest

from tests.running import Site, scratch_database

WITH_SERVERS = Path(__file__).parents[2] / ".ci" / "with-servers"


def pytest_itemcollected(item):
    # One after another, as two sites on one Redis would take each other's messages.
    item.add_marker(pytest.mark.xdist_group("site"))


@pytest.fixture
def site(tmp_path):
    with scratch_database(os.environ["DATABASE_URL"]) as database_url:
        yield Site(tmp_path / "data", database_url, os.environ["REDIS_URL"])


@pytest.fixture
def breakable_site(tmp_path):
    """Where the tests have throwaway servers, one with its own, which a test may crash."""
    if "TEST_CAN_START_SERVERS" not in os.environ:
        yield Site(tmp_path / "data")
        return
    line = [WITH_SERVERS, "sh", "-c", "echo $TEST_DATABASE_URL $TEST_REDIS_URL; cat"]
    with subprocess.Popen(
        line, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True
    ) as servers:
        yield Site(tmp_path / "data", *servers.stdout.readline().split())
