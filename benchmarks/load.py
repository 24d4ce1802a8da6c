"""A running site under load: python -m benchmarks.load DATA_FOLDER [POSTGRES_URL REDIS_URL]"""

import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import requests

from benchmarks.common import print_table, time_and_memory, write_csv
from benchmarks.scorer_speed import workloads
from tests.endpoint import Endpoint
from tests.running import FLAGDESK, Site, scratch_database, wait_until

SETTINGS = {"FLAGDESK_METRICS_TOKEN": "bench"}
RUDE = "You are a stupid idiot."


def timed(work):
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


def send(platform, texts, prefix):
    comments = [{"id": f"{prefix}{n}", "text": text} for n, text in enumerate(texts)]
    for start in range(0, len(comments), 1000):
        platform("comments", comments[start : start + 1000])


def all_scored(site, metric="flagdesk_scoring_jobs"):
    headers = {"Authorization": "Bearer bench"}
    lines = requests.get(f"{site.url}/metrics", headers=headers).text.splitlines()
    return all(line.endswith(" 0.0") for line in lines if line.startswith(metric))


def api_to_scored(site, platform, texts, prefix):
    """Return the rates until each comment has its score, and until its words are marked too."""
    start = time.perf_counter()
    send(platform, texts, prefix)
    for metric in ("flagdesk_scoring_wait_seconds", "flagdesk_scoring_jobs"):
        wait_until(lambda metric=metric: all_scored(site, metric))
        yield len(texts) / (time.perf_counter() - start)


def idle(site, name):
    wait_until(lambda: not site.processes("training@"), seconds=400)
    processes = [site.server, *site.processes()]

    def cpu():
        return sum(sum(process.cpu_times()[:2]) for process in processes)

    before = cpu()
    time.sleep(30)
    memory = sum(process.memory_full_info().pss for process in processes) / 2**20
    return name, f"{memory:,.0f} MB, {(cpu() - before) / 30:.1%} of a core"


def analyze_ms(site, key, texts, percentile):
    def call(text):
        body = {
            "comment": {"text": text},
            "requestedAttributes": {"TOXICITY": {}},
            "languages": ["en"],
        }
        requests.post(
            f"{site.url}/v1alpha1/comments:analyze?key={key}", json=body
        ).raise_for_status()

    times = [1000 * timed(lambda text=text: call(text)) for text in texts[:500]]
    return f"{statistics.quantiles(times, n=100)[percentile - 1]:.0f} ms"


def webhooks(site, endpoint):
    """Time the delivery of 10,000 webhooks that built up while their connection was paused."""
    platform = site.api(site.run("add_community", "hooks")[-1])
    site.connect_webhook("hooks", endpoint.url)
    switch = "Connection.objects.update(mode={!r})".format
    site.run("shell", "--command", switch("paused"))
    send(platform, ["ok"] * 10_000, "w")
    wait_until(lambda: all_scored(site))
    site.run("shell", "--command", switch("live"))
    wait_until(lambda: endpoint.calls)
    left = 10_000 - len(endpoint.calls)
    seconds = timed(lambda: wait_until(lambda: len(endpoint.calls) >= 10_000))
    return "10,000 webhooks drain at", f"{left / seconds:,.0f} a second"


def second_worker(site, platform, texts, alone):
    with subprocess.Popen(
        [*FLAGDESK, "serve", "--only", "scoring"], env=site.environment
    ) as second:
        time.sleep(5)
        rate, _ = api_to_scored(site, platform, texts, "b")
        second.terminate()
    count = "print(Score.objects.count() - Revision.objects.count())"
    twice = site.run("shell", "--command", count)[-1]
    return "Two scoring workers", f"{rate / alone:.2f}x, {twice} scored twice"


def behind_a_backlog(site, key, texts):
    platform, other = site.api(key), site.api(site.run("add_community", "other")[-1])
    moderator = site.api(site.run("add_member", "forum", "ana")[-1])
    file = write_csv(
        site.folder / "backlog.csv",
        [{"text": f"{texts[n % len(texts)]} {n}"} for n in range(100_000)],
    )
    line = [*FLAGDESK, "ingest", file, "--community", "forum"]
    with subprocess.Popen(
        line, env=site.environment, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE
    ) as ingest:
        wait_until(lambda: b"Storing" in ingest.stderr.readline())
        yield "analyze during a bulk ingest, p99", analyze_ms(site, key, texts, 99)

    def report(id):
        platform(
            "reports", {"comment": {"id": id, "text": RUDE}, "reporter": id, "reason": "threat"}
        )
        wait_until(lambda: platform(f"comments/{id}")["score"])

    def post_elsewhere(id):
        other("comments", {"id": id, "text": RUDE})
        wait_until(lambda: other(f"comments/{id}")["score"])

    for name, work in [
        ("A report is scored", report),
        ("Another community's comment is", post_elsewhere),
    ]:
        worst = max(timed(lambda n=n, work=work: work(f"late{n}")) for n in range(10))
        yield f"{name} behind 100,000, worst of ten", f"{worst:.1f} s"
    assert moderator("queue/next", {"community": "forum"})["urgent"]
    assert not all_scored(site)


def measure(site, endpoint, texts):
    key = site.run("add_community", "forum")[-1]
    file = write_csv(site.folder / "texts.csv", [{"text": text} for text in texts])
    start, whole = (
        time_and_memory([*FLAGDESK, "score", file, *more], site.environment)[0]
        for more in (["--where", f"text={texts[0]}"], [])
    )
    with site.serving():
        yield "analyze, p95", analyze_ms(site, key, texts, 95)
        if not site.environment["DATABASE_URL"]:
            site.api(key)("comments", {"id": "first", "text": RUDE})
            time.sleep(5)
            yield idle(site, "Idle")
        alone = len(texts) / (whole - start)
        rate, marked = api_to_scored(site, site.api(key), texts, "a")
        for name, one in [("From API to scored", rate), ("… and its words marked", marked)]:
            yield name, f"{one:,.0f} a second, {one / alone:.0%} of `score`"
        if site.environment["DATABASE_URL"]:
            yield second_worker(site, site.api(key), texts, rate)
        yield webhooks(site, endpoint)
        if not site.environment["DATABASE_URL"]:
            yield idle(site, "Idle, after that load")
        yield from behind_a_backlog(site, key, texts)


if __name__ == "__main__":
    postgres_url, redis_url = sys.argv[2:] or ["", ""]
    texts = workloads(Path(sys.argv[1]), comments=4000)["Wikipedia comments"]
    with (
        tempfile.TemporaryDirectory() as folder,
        scratch_database(postgres_url) as url,
        Endpoint() as endpoint,
    ):
        settings = {"FLAGDESK_PRIVATE_HOSTS": endpoint.host} | SETTINGS
        print_table(
            ["", ""], measure(Site(Path(folder), url, redis_url, **settings), endpoint, texts)
        )
