import os
import re
import subprocess
import sys
from pathlib import Path

from tests.running import free_port

PAGE = Path(__file__).parents[2] / "docs" / "integrating.md"


def test_the_integration_pages_snippets_lead_to_a_received_decision(site):
    port, bin = free_port(), Path(sys.executable).parent
    text = PAGE.read_text().replace("9000", str(port)).replace("8000", str(site.port))
    serve, sign_up, receiver, send, decide = re.findall(r"```\w+\n(.*?)```", text, re.DOTALL)
    environment = site.environment
    environment |= dict([serve.split()[0].split("=")], PATH=f"{bin}:{os.environ['PATH']}")

    def run(program, code):
        return subprocess.check_output([program, "-c", code], env=environment, text=True)

    with site.serving():
        environment["KEY"], environment["TOKEN"] = run("sh", f"{sign_up}echo $KEY $TOKEN").split()
        site.connect_webhook("forum", f"http://127.0.0.1:{port}")
        environment["SECRET"] = site.run("shell", "-c", "print(Connection.objects.get().secret)")[
            -1
        ]
        line = ["python", "-c", f"import signal; signal.alarm(60)\n{receiver}"]
        with subprocess.Popen(
            line, env=environment, stdout=subprocess.PIPE, text=True
        ) as listening:
            try:
                run("sh", send)
                run("python", decide)
                heard = [listening.stdout.readline() for _ in range(2)]
            finally:
                listening.terminate()

    assert heard == ["comment.visible 1\n", "comment.removed 1\n"]
