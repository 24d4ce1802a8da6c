"""How well rules are learned, and what the policy costs: python -m benchmarks.rules DATA_FOLDER"""

import random
import re
import sys
import tempfile
import time
import tomllib
from collections import Counter
from dataclasses import replace
from pathlib import Path

import numpy as np
from sklearn.metrics import roc_auc_score

from benchmarks.common import print_table, rows_of, start_a_site
from ml.serving.files import base_model
from ml.serving.rules import Rules
from ml.training.community.rules import fit_rule

WRITTEN = tomllib.loads(Path(__file__).with_suffix(".toml").read_text(encoding="utf-8"))["rule"]
# The method was chosen on every second written rule, and on the train split of the real one.
UNSEEN = WRITTEN[1::2]
SEEDS = 5
ROUNDS = 3


def texts(rows, label=None):
    return [row["text"] for row in rows if label in (None, row["label"])]


def subjects(data):
    """Yield each rule's name and wording, with examples to learn from and others to test on."""
    train, dev = (rows_of(data, "reddit_advertising", split) for split in ("train", "dev"))
    sides = ([texts(rows, label) for label in "10"] for rows in (train, dev))
    yield "`reddit_advertising`", train[0]["rule"], *sides
    for rule in UNSEEN:
        sides = rule["breaks"], rule["fine"]
        yield rule["title"], f"{rule['title']}. {rule['text']}", sides, sides


def accuracy(data):
    model, rng = base_model().remembering(), random.Random(0)
    ordinary = rng.sample(texts(rows_of(data, "goemotions", "train")), 1000)
    talk = rng.sample(texts(rows_of(data, "goemotions")), 2000)
    for name, wording, sides, tests in subjects(data):
        for count in (5, 50):
            figures = []
            for _ in range(SEEDS):
                breaks, fine = (rng.sample(side, count) for side in sides)
                examples = dict.fromkeys(fine, False) | dict.fromkeys(breaks, True)
                head = fit_rule(model.bert, wording, examples, ordinary)
                with_it = replace(model, rules=Rules({"rule": head}))
                broken, near, usual = (
                    np.array([one.rules["rule"] for one in with_it.score(some)])
                    for some in (*([t for t in side if t not in examples] for side in tests), talk)
                )
                auc = roc_auc_score([1] * len(broken) + [0] * len(near), [*broken, *near])
                caught = np.mean(broken > np.quantile(usual, 0.99))
                figures.append((caught, auc, np.mean(broken >= 0.5), np.mean(usual >= 0.5)))
            yield (
                name,
                2 * count,
                *"{:.0%} {:.2f} {:.0%} {:.1%}".format(*np.mean(figures, 0)).split(),
            )


def fastest(*works):
    """Time the works in turn, and return each one's least time over the first one's."""
    seconds = np.zeros((ROUNDS, len(works)))
    for turn, column in np.ndindex(seconds.shape):
        start = time.process_time()
        works[column]()
        seconds[turn, column] = time.process_time() - start
    return seconds.min(0) / seconds.min(0)[0]


def cost_of_rules(comments):
    rng, model = random.Random(0), base_model()
    heads = {}
    for number in range(20):
        rule = WRITTEN[number % len(WRITTEN)]
        examples = {
            text: side == "breaks"
            for side in ("breaks", "fine")
            for text in rng.sample(rule[side], 5)
        }
        heads[str(number)] = fit_rule(
            model.bert.remembering, rule["text"], examples, comments[:300]
        )
    with_them = replace(model, rules=Rules(heads))
    return fastest(lambda: model.score(comments), lambda: with_them.score(comments))[1]


def cost_of_automations(name, comments, other_text):
    from moderation.communities.create import create_community
    from moderation.intake.incoming import Incoming
    from moderation.intake.receive import receive
    from moderation.models import Automation
    from moderation.policy.automations import save_automation
    from moderation.scoring.worker import score_a_round

    plain, busy = create_community(name), create_community(f"{name}-busy")
    counts = Counter(re.findall("[a-z]{6,}", " ".join(other_text).lower()))
    words = [word for word, _ in counts.most_common()[-5000:]]
    for number in range(100):
        when = [
            {"words": words[number // 4 * 200 :][:200]},
            {"pattern": rf"free\s+{words[number]}\d+"},
            {"domains": [f"{words[number]}.com"], "account_age_below": "1d"},
            {"comments_at_least": f"{number + 5} in 1m"},
        ][number % 4]
        save_automation(
            busy, Automation(name=str(number), when=when, then=["review"]), None, by=None
        )

    def moderate(community):
        name = str(random.random())
        receive(
            community,
            (Incoming(f"{name}{n}", text, f"u{n % 200}") for n, text in enumerate(comments)),
        )
        while score_a_round():
            pass

    return fastest(lambda: moderate(plain), lambda: moderate(busy))[1]


def costs(data):
    other_text = texts(rows_of(data, "jigsaw", "train")[:20_000])
    for name in ("wiki_context", "gametox"):
        comments = texts(rows_of(data, name))[:1000]
        ratios = cost_of_rules(comments), cost_of_automations(name, comments, other_text)
        yield f"`{name}`", *(f"{ratio - 1:+.0%}" for ratio in ratios)


if __name__ == "__main__":
    data = Path(sys.argv[1])
    base_model().bert.prepare()
    header = ["", "Examples", "Caught at 1%", "AUC on near misses", "Caught at 0.5", "Talk flagged"]
    print_table(header, accuracy(data))
    with tempfile.TemporaryDirectory() as scratch:
        start_a_site(scratch)
        print_table(["", "20 rules", "5,000 words and 100 automations"], costs(data))
