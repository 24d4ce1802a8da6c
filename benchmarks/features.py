"""Features whose work has a size of its own, at two sizes: python -m benchmarks.features"""

import tempfile
from pathlib import Path

import tomlkit

from benchmarks.common import print_table
from benchmarks.desk_client import Moderator
from benchmarks.load import SETTINGS, all_scored, timed
from benchmarks.seed import SLUG, WORDS, comments
from tests.running import Site, wait_until

SCAM = "You have won a prize, {}, visit https://prize.example/{} and enter your card details"


def measure(site, times):
    """Yield each feature's seconds, through its page, call or command."""
    moderator = Moderator(site, "admin")

    def send(rows):
        for start in range(0, len(rows), 1000):
            moderator.platform("comments", rows[start : start + 1000])
        wait_until(lambda: all_scored(site), seconds=600)

    size = 500 * times
    send([{"id": f"w{n}", "text": SCAM.format(WORDS[n % 300], n)} for n in range(size)])
    yield "A wave of 500: its page", timed(lambda: setattr(moderator, "page", moderator.get("")))
    print(f"The page of a wave of {size:,} takes {len(moderator.page) / 1000:.0f} KB.")
    yield "… removing it", timed(moderator.remove_the_wave)

    send([sent | {"author": "one"} for sent, _ in comments(size)])
    sanction = {"community": SLUG, "author": "one", "kind": "remove_all", "reason": "Spam."}
    yield "Removing an author's 500 comments", timed(lambda: moderator.api("sanctions", sanction))
    yield "… exporting them", timed(lambda: moderator.platform("authors/one"))
    yield "… erasing them", timed(lambda: moderator.platform("authors/one", method="DELETE"))

    send([sent for sent, _ in comments(1000, seed=2)])
    file = site.folder / "policy.toml"
    rules = [{"key": f"r{n}", "title": f"No {WORDS[n]}"} for n in range(2 * times)]
    automations = [
        {"name": f"a{n}", "when": {"words": WORDS[50 * n : 50 * n + 50]}, "then": "review"}
        for n in range(10 * times)
    ]
    file.write_text(tomlkit.dumps({"rule": rules, "automation": automations}))
    for action in ("try", "import"):
        yield (
            f"`policy {action}`, 2 rules and 10 automations",
            timed(lambda action=action: site.run("policy", action, file, "--community", SLUG)),
        )
    yield "… their page", timed(lambda: moderator.get("settings/automations/"))


def on_a_new_site(times):
    with tempfile.TemporaryDirectory() as folder:
        site = Site(Path(folder), **SETTINGS)
        site.key = site.run("add_community", SLUG)[-1]
        with site.serving():
            return dict(measure(site, times))


if __name__ == "__main__":
    usual, larger = on_a_new_site(1), on_a_new_site(10)
    rows = ((name, f"{usual[name]:.2f}", f"{larger[name]:.2f}") for name in usual)
    print_table(["Seconds", "As named", "Ten times that"], rows)
