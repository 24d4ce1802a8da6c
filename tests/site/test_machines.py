"""A site on several machines, which share PostgreSQL, Redis and the secret key."""

import json
import os
import shutil
import subprocess
import zipfile
from contextlib import ExitStack
from urllib.parse import urlsplit

import pytest

from tests.helpers import SPOILER, spoiler_labels
from tests.running import FLAGDESK, Site, free_port, wait_until
from tests.site.test_upgrade import FIRST_RELEASE

pytestmark = pytest.mark.skipif(not os.environ["DATABASE_URL"], reason="This is for PostgreSQL.")


@pytest.fixture
def pooled_url(site, tmp_path):
    """The site's database, through a PgBouncer that lends a connection for one transaction."""
    direct, port = urlsplit(site.environment["DATABASE_URL"]), free_port()
    (tmp_path / "pgbouncer.ini").write_text(
        f"[databases]\n* = host={direct.hostname} port={direct.port} user={direct.username}\n"
        f"[pgbouncer]\nlisten_addr = 127.0.0.1\nlisten_port = {port}\nunix_socket_dir =\n"
        "auth_type = any\npool_mode = transaction\n"
    )
    as_nobody = ["--user", "nobody"] if os.getuid() == 0 else []
    program = shutil.which("pgbouncer") or "/usr/sbin/pgbouncer"
    with subprocess.Popen([program, "--quiet", *as_nobody, tmp_path / "pgbouncer.ini"]) as bouncer:
        yield direct._replace(netloc=f"{direct.username}@127.0.0.1:{port}").geturl()
        bouncer.kill()


def test_roles_with_a_folder_each_train_and_score_through_pgbouncer(site, pooled_url, tmp_path):
    def machine(name):
        shared = {"FLAGDESK_SECRET_KEY": "k" * 50, "FLAGDESK_URL": site.url}
        return Site(tmp_path / name, pooled_url, os.environ["REDIS_URL"], **shared)

    rows = [
        {"id": text, "text": text, "label": is_bad} for text, is_bad in spoiler_labels(300).items()
    ]
    (labels := tmp_path / "labels.jsonl").write_text("\n".join(map(json.dumps, rows)))
    platform = site.api(machine("admin").run("add_community", "forum")[-1])
    machine("admin").run("ingest", labels, "--community", "forum", "--label-column", "label")
    machine("training").run("train", "--community", "forum")

    with ExitStack() as running:
        for role in ("web", "scoring", "beat"):
            line = [*FLAGDESK, "serve", "--only", role, "--port", str(site.port)]
            process = running.enter_context(subprocess.Popen(line, env=machine(role).environment))
            running.callback(process.terminate)
        wait_until(site.health)
        platform("comments", {"id": "1", "text": SPOILER})

        assert wait_until(lambda: platform("comments/1")["model"]) == "v1"


def test_model_files_in_the_data_folder_move_into_the_database(site, tmp_path):
    site.run("restore", shutil.make_archive(tmp_path / "released", "zip", FIRST_RELEASE))
    site.run("migrate", "moderation", "0017")
    shutil.copytree(FIRST_RELEASE / "models", site.folder / "files" / "models")
    site.run("add_community", "another")
    shutil.rmtree(site.folder / "files")

    site.run("backup", tmp_path / "today.zip")
    with zipfile.ZipFile(tmp_path / "today.zip") as backup:
        files = {one.name: one.read_bytes() for one in zipfile.Path(backup, "models/").iterdir()}
    assert files == {one.name: one.read_bytes() for one in (FIRST_RELEASE / "models").iterdir()}
