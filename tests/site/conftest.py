import os

import pytest

from tests.running import Site, scratch_database


@pytest.fixture
def site(tmp_path):
    with scratch_database(os.environ["DATABASE_URL"]) as database_url:
        yield Site(tmp_path / "data", database_url, os.environ["REDIS_URL"])
