"""Server CPU beside Label Studio's: python -m benchmarks.desk_cost PATH_TO_LABEL_STUDIO"""

import json
import os
import subprocess
import sys
import tempfile
from contextlib import contextmanager, suppress
from itertools import chain, count, islice

import psutil
import requests

from benchmarks.common import print_table
from benchmarks.desk_client import Moderator, seeded_site
from benchmarks.seed import COMMON_WORD, NEEDLES, RARE_WORD, comments
from tests.running import free_port, wait_until

COMMENTS = 100_000
KEEP = [{"from_name": "d", "to_name": "t", "type": "choices", "value": {"choices": ["keep"]}}]
LAYOUT = """<View><Text name="t" value="$text"/>
<Choices name="d" toName="t"><Choice value="remove"/><Choice value="keep"/></Choices></View>"""
OFFLINE = {
    "COLLECT_ANALYTICS": "false",
    "FEATURE_FLAGS_OFFLINE": "true",
    "FRONTEND_SENTRY_DSN": "",
    "LABEL_STUDIO_ENABLE_LEGACY_API_TOKEN": "true",
    "LATEST_VERSION_CHECK": "false",
    "SENTRY_DSN": "",
    # It has a package named ml too.
    "PYTHONPATH": "",
}


class LabelStudio:
    def __init__(self, process, port):
        self.process, self.port = process, port

    def call(self, method, path, **more):
        url, token = (
            f"http://127.0.0.1:{self.port}/api/{path}",
            {"Authorization": "Token benchtoken"},
        )
        answer = requests.request(method, url, headers=token, **more)
        answer.raise_for_status()
        return answer.json()

    def is_up(self):
        with suppress(requests.RequestException):
            return self.call("GET", "projects/")

    def load(self):
        self.call("POST", "projects/", json={"title": "bench", "label_config": LAYOUT})
        # It serves the lowest score first.
        tasks = (
            {"data": sent, "predictions": [{"model_version": "v", "score": 1 - p, "result": KEEP}]}
            for sent, p in chain(((needle, 0) for needle in NEEDLES), comments(COMMENTS))
        )
        while batch := list(islice(tasks, 5000)):
            self.call("POST", "projects/1/import", json=batch)
        worst_first = {"sampling": "Uncertainty sampling", "model_version": "v"}
        self.call("PATCH", "projects/1", json=worst_first)

    def review(self):
        task = self.call("GET", "projects/1/next")
        self.call("POST", f"tasks/{task['id']}/annotations", json={"result": KEEP})

    def list(self, **query):
        page = {"project": 1, "page": 1, "page_size": 30, "query": json.dumps(query)}
        assert self.call("GET", "tasks", params=page)["tasks"]

    def search(self, word):
        test = {"filter": "filter:tasks:data.text", "operator": "contains", "type": "String"}
        self.list(filters={"conjunction": "and", "items": [test | {"value": word}]})


@contextmanager
def label_studio(program):
    port = free_port()
    options = f"start -b --internal-host 127.0.0.1 -p {port} --enable-legacy-api-token"
    options += " --username bench@example.com --password bench-pass-1 --user-token benchtoken"
    with tempfile.TemporaryDirectory() as folder:
        process = psutil.Popen(
            [program, *options.split()],
            env=os.environ | OFFLINE | {"LABEL_STUDIO_BASE_DATA_DIR": folder},
            cwd=folder,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
        )
        try:
            peer = LabelStudio(process, port)
            wait_until(peer.is_up, seconds=300)
            peer.load()
            yield peer
        finally:
            process.terminate()
            process.wait()


def cpu_ms(processes, work, times):
    def used():
        return sum(sum(process.cpu_times()[:2]) for process in processes)

    for _ in range(times // 10):
        work()
    before = used()
    for _ in range(times):
        work()
    return 1000 * (used() - before) / times


def compare(site, peer):
    desk, program = Moderator(site, "desk"), Moderator(site, "program")
    by_score = {"ordering": ["tasks:predictions_score"]}
    jobs = {
        "Review cycle, API": (program.review_by_api, peer.review),
        "Review cycle, desk page": (desk.review_on_the_page, peer.review),
        "List, worst first": (lambda: desk.get("comments/"), lambda: peer.list(**by_score)),
        "List, unsorted": (lambda: desk.get("comments/?everything=on"), peer.list),
        **{
            f"Search, {kind} word": (
                lambda word=word: desk.get(f"comments/?q={word}"),
                lambda word=word: peer.search(word),
            )
            for kind, word in [("rare", RARE_WORD), ("common", COMMON_WORD)]
        },
    }
    platform, ids = site.api(site.key), count()
    texts = (sent["text"] for sent, _ in comments(10**6, seed=1))

    def batch(size):
        return [{"id": f"new{next(ids)}", "text": text} for text in islice(texts, size)]

    for name, (our_job, peers_job) in jobs.items():
        ours = cpu_ms(site.processes("gunicorn"), our_job, times=400)
        peers = cpu_ms([peer.process, *peer.process.children(True)], peers_job, times=40)
        yield name, f"{ours:.1f}", f"{peers:.0f}", f"{peers / ours:.1f}x"
    # Last, as they leave a backlog to score.
    for name, size, times in [("Send one comment", 1, 100), ("Send 1,000 comments", 1000, 10)]:
        ours = cpu_ms(
            site.processes("gunicorn"), lambda n=size: platform("comments", batch(n)), times
        )
        peers = cpu_ms(
            [peer.process, *peer.process.children(True)],
            lambda n=size: peer.call("POST", "projects/1/import", json=batch(n)),
            times,
        )
        yield name, f"{ours:.1f}", f"{peers:.0f}", f"{peers / ours:.1f}x"


if __name__ == "__main__":
    with seeded_site(COMMENTS) as site, label_studio(sys.argv[1]) as peer:
        print_table(["CPU, ms", "Flagdesk", "Label Studio", "Cheaper by"], compare(site, peer))
