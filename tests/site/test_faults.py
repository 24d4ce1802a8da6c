import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, suppress

import psutil
import psycopg2
import redis
import requests

from tests.helpers import RUDE, chatter
from tests.running import wait_until


def send(platform, count):
    comments = [{"id": str(n), "text": text} for n, text in enumerate(chatter(count))]
    for start in range(0, count, 1000):
        platform("comments", comments[start : start + 1000])


def scored(platform):
    ids, after = [], 0
    while events := platform(f"events?after={after}")["results"]:
        ids += [int(event["comment"]) for event in events]
        after = events[-1]["number"]
    return sorted(ids)


def kill(processes):
    for process in processes:
        with suppress(psutil.NoSuchProcess):
            process.kill()


def fill_the_disk(site):
    """For two seconds, no process of the site can write to any file."""
    processes = site.processes()
    for limit in (1, psutil.RLIM_INFINITY):
        for process in processes:
            with suppress(psutil.NoSuchProcess):
                process.rlimit(psutil.RLIMIT_FSIZE, (limit, psutil.RLIM_INFINITY))
        time.sleep(2 if limit == 1 else 0)


def stop_redis(site):
    redis.from_url(site.environment["REDIS_URL"]).shutdown(nosave=True)


def crash_postgresql(site):
    """When a backend is killed, the server drops every connection, restarts and recovers."""
    with closing(psycopg2.connect(site.environment["DATABASE_URL"])) as connection:
        psutil.Process(connection.get_backend_pid()).kill()


def faults(site):
    for role in ("gunicorn", "scoring@", "training@"):
        yield lambda site, role=role: kill(site.processes(role))
    if site.environment["DATABASE_URL"]:
        yield from (stop_redis, crash_postgresql)
    if psutil.LINUX:
        yield fill_the_disk


def test_under_load_and_every_fault_nothing_is_lost_doubled_or_stuck(breakable_site, endpoint):
    site, acknowledged, over = breakable_site, [], threading.Event()
    site.environment["FLAGDESK_PRIVATE_HOSTS"] = endpoint.host
    platform = site.api(site.run("add_community", "forum")[-1])
    site.connect_webhook("forum", endpoint.url)

    def keep_sending():
        while not over.wait(0.1):
            ids = range(len(acknowledged), len(acknowledged) + 10)
            with suppress(requests.RequestException):
                platform("comments", [{"id": str(n), "text": f"{RUDE} {n}"} for n in ids])
                acknowledged.extend(ids)

    def goes_on():
        before = len(acknowledged)
        wait_until(lambda: len(acknowledged) > before + 20)

    with site.serving(), ThreadPoolExecutor(1) as sender:
        sender.submit(keep_sending)
        try:
            for fault in faults(site):
                goes_on()
                fault(site)
            goes_on()
        finally:
            over.set()
        sender.shutdown()
        kill([site.server, *site.processes()])

    with site.serving():
        wait_until(
            lambda: (
                len({call.headers["webhook-id"] for call in endpoint.calls}) >= len(acknowledged)
            )
        )
        assert scored(platform) == acknowledged
    assert {int(body["data"]["comment"]) for body in endpoint.bodies} == set(acknowledged)


def test_pending_comments_are_scored_after_the_broker_is_flushed(site):
    platform = site.api(site.run("add_community", "forum")[-1])
    with site.serving():
        (worker,) = site.processes("scoring@")
        worker.suspend()
        send(platform, 50)
        if url := site.environment["REDIS_URL"]:
            redis.from_url(url).flushdb()
        for message in site.folder.glob("broker/*.msg"):
            message.unlink(missing_ok=True)
        worker.resume()

        assert wait_until(lambda: scored(platform)) == list(range(50))


def test_the_site_works_on_the_tiered_model_when_bert_cannot_be_had(site, tmp_path):
    nowhere = str(tmp_path / "empty")
    site.environment |= {"FLAGDESK_CACHE": nowhere, "FLAGDESK_ENCODER_FOLDER": nowhere}
    platform = site.api(site.run("add_community", "forum")[-1])

    with site.serving():
        platform("comments", {"id": "1", "text": RUDE})

        wait_until(lambda: platform("comments/1")["case"])
        wait_until(lambda: site.health().json()["bert"] == "unavailable")
        assert site.health().status_code == 200
