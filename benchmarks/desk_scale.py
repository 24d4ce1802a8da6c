"""The desk at 10,000 and at 1,000,000 comments: python -m benchmarks.desk_scale [POSTGRES_URL]"""

import shutil
import statistics
import subprocess
import sys
import time
import uuid
from concurrent.futures import ThreadPoolExecutor
from itertools import chain

from playwright.sync_api import sync_playwright

from benchmarks.common import print_table, time_and_memory, write_csv
from benchmarks.desk_client import Moderator, seeded_site
from benchmarks.seed import COMMON_WORD, MIDDLING_WORD, NEEDLES, RARE_WORD, SLUG, comments
from tests.running import FLAGDESK, Site, scratch_database, wait_until

PAGES = {
    "Desk": "",
    "Desk, filtered by reason": "?reason=abuse",
    "List": "comments/",
    "List, all comments": "comments/?everything=on",
    "List, by reason": "comments/?reason=abuse",
    "List, by category": "comments/?category=insult",
    "List, by a category that none has": "comments/?category=threat",
    "List, by a reason that none has": "comments/?reason=spam",
    "List, by score": "comments/?score=0.9",
    "List, by author": "comments/?everything=on&author=author7",
    "List, by thread": "comments/?everything=on&thread=thread7",
    "List, escalated": "comments/?escalated=on",
    "List, decided by the policy": "comments/?decided_by=policy",
    "Search, common word": f"comments/?q={COMMON_WORD}",
    "Search, middling word": f"comments/?q={MIDDLING_WORD}",
    "Search, rare word": f"comments/?q={RARE_WORD}",
    "History": "history/",
    "History, of the policy": "history/?decided_by=policy",
    "Overview": "overview/",
    "Authors": "authors/",
    "One author": "authors/7/",
    "Labelling": "labelling/",
    "Model": "model/",
    "Thresholds": "model/thresholds/",
    "Transparency report": "transparency/",
    "Desk, filtered by a category that none has": "?category=threat",
    "Desk, filtered by a channel that none has": "?channel=none",
    "Automations": "settings/automations/",
    "Teaching a rule": "settings/rules/be-kind/teach/",
    "Admin log": "settings/admin-log/",
    "Evidence": "settings/evidence/",
}
_SLOW = ("Transparency", "Teaching", "Desk, filtered by a channel")
# Resolves in the frame after the next case is in the page.
TIME_A_KEY = """() => new Promise((resolve) => {
  const start = performance.now();
  const done = () => resolve(performance.now() - start);
  const painted = () => requestAnimationFrame(() => setTimeout(done));
  document.addEventListener("htmx:afterSettle", painted, { once: true });
  document.activeElement.dispatchEvent(new KeyboardEvent("keydown", { key: "f", bubbles: true }));
})"""


def flatness(small, large):
    moderators = [Moderator(site, "reader") for site in (small, large)]
    jobs = {"Review cycle": Moderator.review_on_the_page}
    jobs |= {name: lambda who, path=path: who.get(path) for name, path in PAGES.items()}
    jobs |= {
        "API: review cycle": Moderator.review_by_api,
        "API: read a comment": lambda who: who.platform(f"comments/{NEEDLES[0]['id']}"),
        "API: event feed": lambda who: who.platform("events?after=5000"),
        "API: cases": lambda who: who.api(f"cases?community={SLUG}"),
        "API: overview": lambda who: who.api(f"overview?community={SLUG}"),
        "API: send and score": lambda who: who.platform(
            "comments?wait=true", {"id": uuid.uuid4().hex, "text": "Hello"}
        ),
    }
    for name, job in jobs.items():
        times = [[], []]
        # In turns, so that a busy moment slows both.
        for _ in range(5 if name.startswith(_SLOW) else 30):
            for moderator, taken in zip(moderators, times, strict=True):
                start = time.perf_counter()
                job(moderator)
                taken.append(1000 * (time.perf_counter() - start))
        few, many = map(statistics.median, times)
        yield name, f"{few:.1f}", f"{many:.1f}", f"{many / few:.2f}"


def key_presses(site):
    def p95():
        times = [page.evaluate(TIME_A_KEY) for _ in range(150)]
        return f"{statistics.quantiles(times, n=20)[-1]:.0f} ms"

    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=shutil.which("chromium")).new_page()
        page.goto(site.run("add_member", SLUG, "typist")[0])
        page.wait_for_url("**/password/new/")
        page.goto(f"{site.url}/c/{SLUG}/")
        yield "Key press to next case, p95", p95()

        file = write_csv(site.folder / "more.csv", [sent for sent, _ in comments(150_000, seed=1)])
        line = [*FLAGDESK, "ingest", file, "--community", SLUG]
        with subprocess.Popen(line, env=site.environment, stderr=subprocess.PIPE) as ingest:
            wait_until(lambda: b"Storing" in ingest.stderr.readline())
            during = p95()
            assert ingest.poll() is None, "The ingest ended before the last key press."
            ingest.terminate()
        yield "… while a file is ingested and scored", during


def eight_moderators(site):
    moderators = [Moderator(site, f"m{number}") for number in range(8)]
    start = time.perf_counter()
    with ThreadPoolExecutor(8) as pool:
        # Any answer but a success raises.
        each = pool.map(lambda who: [who.review_on_the_page() for _ in range(150)], moderators)
        cases = [case for decided in each for case in decided]
    rate = len(cases) / (time.perf_counter() - start)
    twice = len(cases) - len(set(cases))
    return "Eight moderators", f"{rate:.0f} decisions a second, {twice} of {len(cases):,} twice"


def whole_site(site, postgres_url):
    def cost(where, *arguments):
        seconds, memory = time_and_memory([*FLAGDESK, *arguments], where.environment)
        return f"{seconds:.0f} s, {memory:.0f} MB"

    yield "Export of the history", cost(site, "export", "history", "--community", SLUG)
    yield "Backup", cost(site, "backup", file := site.folder / "backup.zip")
    with scratch_database(postgres_url) as url:
        yield "Restore", cost(Site(site.folder / "restored", url), "restore", file)


def report(small, large, postgres_url):
    print_table(["Median ms", "10,000", "1,000,000", "Ratio"], flatness(small, large))
    rows = chain([eight_moderators(large)], whole_site(large, postgres_url), key_presses(large))
    print_table(["At 1,000,000", ""], rows)


if __name__ == "__main__":
    postgres_url = "".join(sys.argv[1:])
    with seeded_site(10_000, postgres_url) as small, seeded_site(10**6, postgres_url) as large:
        report(small, large, postgres_url)
