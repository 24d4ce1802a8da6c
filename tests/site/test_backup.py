import subprocess

from tests.helpers import RUDE
from tests.running import FLAGDESK, Site, wait_until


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
