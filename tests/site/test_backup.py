import json
import shutil
import subprocess
from pathlib import Path
from zipfile import ZipFile

import pytest

from tests.helpers import RUDE, SPOILER
from tests.running import FLAGDESK, Site, wait_until

# An unpacked backup, as the first release wrote it. It is never changed: add one for each format.
FIRST_RELEASE = Path(__file__).with_name("first_release")


@pytest.fixture
def first_release(tmp_path):
    return shutil.make_archive(tmp_path / "first", "zip", FIRST_RELEASE)


def tables(path):
    with ZipFile(path) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def test_the_first_releases_site_opens_whole_and_moves_between_databases(
    site, first_release, tmp_path
):
    embedded = Site(tmp_path / "embedded")
    assert embedded.run("restore", first_release) == ["Restored 155 comments."]
    embedded.run("backup", tmp_path / "one.zip")

    site.run("restore", tmp_path / "one.zip")
    site.run("backup", tmp_path / "two.zip")

    one, two = (tables(tmp_path / name) for name in ("one.zip", "two.zip"))
    for name in one:
        assert _rows(name, one[name]) == _rows(name, two[name]), name
    (tmp_path / "texts.csv").write_text(f'text\n"{SPOILER}"\n')
    assert site.run("score", tmp_path / "texts.csv", "--community", "forum")[1].split(",")[2] == "1"
    assert RUDE in "".join(site.run("export", "history", "--community", "forum"))
    assert (tmp_path / "one.zip").stat().st_mode & 0o077 == 0


def test_a_backup_made_while_serving_restores_to_a_site_that_goes_on(site, tmp_path):
    key = site.run("add_community", "forum")[-1]
    with site.serving():
        site.api(key)("comments", [{"id": str(n), "text": f"{RUDE} {n}"} for n in range(300)])
        site.run("backup", tmp_path / "site.zip")

    copy = Site(tmp_path / "copy")
    copy.run("restore", tmp_path / "site.zip")

    with copy.serving():
        copy.api(key)("comments", {"id": "new", "text": RUDE})
        assert wait_until(
            lambda: all(copy.api(key)(f"comments/{id}")["case"] for id in (299, "new"))
        )
    again = subprocess.run(
        [*FLAGDESK, "restore", tmp_path / "site.zip"],
        env=copy.environment,
        capture_output=True,
        check=False,
    )
    assert b"not empty" in again.stderr


def _rows(name, content):
    """PostgreSQL puts the keys of an object in an order of its own."""
    return list(map(json.loads, content.splitlines())) if name.endswith("jsonl") else content
