"""The real settings, in a data folder that lasts as long as the test run."""

import os
import tempfile

_scratch = tempfile.TemporaryDirectory(prefix="flagdesk-tests-")
os.environ["FLAGDESK_DATA"] = _scratch.name
os.environ["FLAGDESK_URL"] = "http://testserver"
# Tests flush what they use, so they never take a live site's servers from the environment.
for _name in ("DATABASE_URL", "REDIS_URL"):
    os.environ[_name] = os.environ.get(f"TEST_{_name}", "")

from config.settings import *  # noqa: E402, F403
from config.settings import DATA_DIR, DATABASES, REST_FRAMEWORK  # noqa: E402

if "sqlite" in DATABASES["default"]["ENGINE"]:
    # A file, so that threads meet the locks that they would meet in use.
    DATABASES["default"]["TEST"] = {"NAME": DATA_DIR / "test.sqlite3"}
# Threads that a test starts must not keep the test database open.
DATABASES["default"]["CONN_MAX_AGE"] = 0

PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]
REST_FRAMEWORK["TEST_REQUEST_DEFAULT_FORMAT"] = "json"
