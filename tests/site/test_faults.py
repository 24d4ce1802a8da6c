from contextlib import suppress

import psutil
import redis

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


def test_what_was_acknowledged_is_scored_once_after_every_process_is_killed(site):
    platform = site.api(site.run("add_community", "forum")[-1])
    with site.serving():
        send(platform, 3000)
        for process in [site.server, *site.processes()]:
            with suppress(psutil.NoSuchProcess):
                process.kill()

    with site.serving():
        wait_until(lambda: len(scored(platform)) >= 3000)
        assert scored(platform) == list(range(3000))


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
