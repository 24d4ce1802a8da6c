import shutil
import subprocess

import pytest

from tests.helpers import RUDE
from tests.running import FLAGDESK, Site, wait_until
from tests.site.test_upgrade import FIRST_RELEASE


def test_a_backup_made_while_serving_restores_to_a_site_that_goes_on(site, tmp_path):
    key = site.run("add_community", "forum")[-1]
    with site.serving():
        site.api(key)("comments", [{"id": str(n), "text": f"{RUDE} {n}"} for n in range(300)])
        site.run("backup", tmp_path / "site.zip")
        site.api(key)("comments?wait=true", {"id": "lost", "text": RUDE})
        cursor = site.api(key)("events")["next"]

    assert (tmp_path / "site.zip").stat().st_mode & 0o077 == 0
    copy = Site(tmp_path / "copy")
    copy.run("restore", tmp_path / "site.zip")

    with copy.serving():
        copy.api(key)("comments", {"id": "new", "text": RUDE})
        assert wait_until(
            lambda: all(copy.api(key)(f"comments/{id}")["case"] for id in (299, "new"))
        )
        later = copy.api(key)(f"events?after={cursor}")["results"]
        assert "new" in [event["comment"] for event in later]
    again = subprocess.run(
        [*FLAGDESK, "restore", tmp_path / "site.zip"],
        env=copy.environment,
        capture_output=True,
        check=False,
    )
    assert b"not empty" in again.stderr


def test_a_restore_that_is_killed_leaves_no_site_and_can_be_run_again(tmp_path):
    site = Site(tmp_path / "data")
    backup = shutil.make_archive(tmp_path / "released", "zip", FIRST_RELEASE)
    log = site.folder / "flagdesk.sqlite3-wal"
    with subprocess.Popen([*FLAGDESK, "restore", backup], env=site.environment) as restoring:
        wait_until(lambda: log.exists() and log.stat().st_size > 100_000)
        restoring.kill()

    with pytest.raises(subprocess.CalledProcessError):
        site.run("add_community", "another")
    assert site.run("restore", backup) == ["Restored 176 comments."]
    assert (site.folder / "secret_key").read_text() == (FIRST_RELEASE / "secret_key").read_text()


def test_a_backup_whose_rows_refer_to_missing_ones_is_refused(tmp_path):
    broken = shutil.copytree(FIRST_RELEASE, tmp_path / "broken")
    authors = broken / "tables" / "moderation.author.jsonl"
    authors.write_text(authors.read_text().splitlines()[0])
    line = [*FLAGDESK, "restore", shutil.make_archive(broken, "zip", broken)]

    done = subprocess.run(line, env=Site(tmp_path / "data").environment, capture_output=True)

    assert done.returncode == 1
    assert b"invalid foreign key" in done.stderr
    assert b"Traceback" not in done.stderr
