"""A seeded site, and a moderator who uses it over HTTP."""

import re
import subprocess
import sys
import tempfile
from contextlib import contextmanager
from pathlib import Path

import requests

from benchmarks.seed import SLUG
from tests.running import Site, scratch_database


@contextmanager
def seeded_site(comments, postgres_url=""):
    with tempfile.TemporaryDirectory() as folder, scratch_database(postgres_url) as database_url:
        site = Site(Path(folder), database_url)
        seed(site, comments)
        with site.serving():
            yield site


def seed(site, comments):
    site.key = site.run("add_community", SLUG)[-1]
    line = [sys.executable, "-m", "benchmarks.seed", str(comments)]
    subprocess.run(line, env=site.environment, check=True)


class Moderator:
    def __init__(self, site, name):
        link, token = site.run("add_member", SLUG, name, "--role", "admin")
        self.api, self.url, self.session = site.api(token), site.url, requests.Session()
        self.platform = site.api(site.key)
        self.session.get(link)
        self._post(link.removeprefix(site.url), {})
        self.page = self.get("")

    def get(self, path):
        answer = self.session.get(f"{self.url}/c/{SLUG}/{path}")
        answer.raise_for_status()
        return answer.text

    def review_by_api(self):
        case = self.api("queue/next", {"community": SLUG})
        self.api(f"cases/{case['id']}/decision", {"verdict": "keep", "version": case["version"]})
        return case["id"]

    def remove_the_wave(self):
        ticked = re.findall(r'name="wave" value="([^"]+)"[^>]* checked', self.page)
        assert ticked
        self.review_on_the_page(verdict="remove", wave=ticked)

    def review_on_the_page(self, **fields):
        """Keep the case on the page, in one request that also brings the next."""
        seen = re.search(r'name="seen" value="([^"]+)"', self.page)[1]
        path = re.search(r'action="([^"]+/decide/)"', self.page)[1]
        self.page = self._post(
            path, {"seen": seen, "verdict": "keep"} | fields, {"HX-Request": "true"}
        )
        return seen

    def _post(self, path, fields, headers=None):
        fields["csrfmiddlewaretoken"] = self.session.cookies["csrftoken"]
        answer = self.session.post(self.url + path, fields, headers=headers)
        answer.raise_for_status()
        return answer.text
