import re
import subprocess
from contextlib import ExitStack
from pathlib import Path

from tests.helpers import RUDE
from tests.running import FLAGDESK, wait_until

COMPOSE = Path(__file__).parents[2] / "docker-compose.yml"


def test_the_compose_files_commands_make_a_working_site(site):
    commands = re.findall(r"command: (serve .*)", COMPOSE.read_text())
    here = ["--host", "127.0.0.1", "--port", str(site.port)]
    platform = site.api(site.run("add_community", "forum")[-1])

    with ExitStack() as running:
        for command in commands:
            process = subprocess.Popen([*FLAGDESK, *command.split(), *here], env=site.environment)
            running.enter_context(process)
            running.callback(process.terminate)
        wait_until(site.health)
        platform("comments", {"id": "1", "text": RUDE})

        assert wait_until(lambda: platform("comments/1")["case"])["state"] == "open"
