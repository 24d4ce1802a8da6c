import subprocess

import psutil

from tests.running import FLAGDESK, free_port, wait_until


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
