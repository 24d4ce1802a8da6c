import socket
import subprocess

import psutil
import requests

from tests.running import FLAGDESK, Site, free_port, wait_until


def test_a_folder_has_one_serve_and_its_processes_die_with_it(site):
    with site.serving():
        again = [*FLAGDESK, "serve", "--port", str(free_port())]
        second = subprocess.run(again, env=site.environment, capture_output=True, check=False)
        assert b"already" in second.stderr

        children = site.processes()
        site.server.kill()
        wait_until(lambda: not any(map(is_alive, children)), 20)

    assert len(children) >= 3
    assert site.health() is None


def is_alive(process):
    try:
        return process.status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False


def test_a_frozen_redis_delays_a_request_for_a_moment_only(tmp_path):
    # It takes connections, and never answers.
    with socket.create_server(("127.0.0.1", 0)) as frozen:
        site = Site(tmp_path, redis_url=f"redis://127.0.0.1:{frozen.getsockname()[1]}/0")
        headers = {"Authorization": f"Bearer {site.run('add_community', 'forum')[-1]}"}
        with site.serving("--only", "web", healthy=False):
            sent = {"id": "1", "text": "Hello"}
            url = f"{site.url}/api/v1/comments"
            answer = requests.post(url, json=sent, headers=headers, timeout=30)

    assert answer.status_code == 202
