"""Fill a site through the real actions, with made-up comments and scores.

Usage: python -m benchmarks.seed COMMENTS
Of each hundred comments, ten wait as cases, two of those reported, and three are decided.
"""

import random
import sys
from datetime import timedelta
from itertools import accumulate, islice, product

import django

SLUG = "bench"
_SYLLABLES = ["".join(pair) for pair in product("bdfgklmnprstvz", "aeiou")]
WORDS = ["".join(parts) for parts in islice(product(_SYLLABLES, repeat=3), 0, None, 7)]
_ZIPF = list(accumulate(1 / rank for rank in range(1, len(WORDS) + 1)))
COMMON_WORD, MIDDLING_WORD, RARE_WORD = WORDS[3], WORDS[1000], "needle"
_NEEDLES = 40


def comments(count, seed=0):
    """Yield each comment as the API takes it, with its score."""
    rng = random.Random(seed)
    for number in range(count):
        words = rng.choices(WORDS, cum_weights=_ZIPF, k=rng.randint(10, 64))
        if number % (count // _NEEDLES) == 0:
            words.append(RARE_WORD)
        comment = {
            "id": f"{seed}-{number}",
            "text": " ".join(words),
            "author": f"author{rng.randrange(count // 50)}",
            "thread": f"thread{number // 50}",
            "parent": f"{seed}-{number - 1}",
        }
        yield comment, rng.uniform(0.5, 1) if number % 100 < 13 else rng.uniform(0, 0.2)


def fill(count):
    from django.utils import timezone

    from ml.scores import CATEGORIES, Result
    from moderation.actions.communities import add_rule
    from moderation.actions.decide import decide
    from moderation.actions.members import add_member
    from moderation.actions.receive import Incoming, receive
    from moderation.actions.report import file_report
    from moderation.actions.store_scores import store_scores
    from moderation.models import Community, ScoringJob, Verdict
    from moderation.queries.assess import Assessment

    def assessment(job, score):
        categories = dict.fromkeys(CATEGORIES, 0.0) | {"toxic": score, "insult": score - 0.2}
        result = Result(score, categories, {"tiered": score, "bert": score})
        return Assessment(job, "base", result, [(0, 6)], (), False, False, (), None)

    community = Community.objects.get(slug=SLUG)
    member, reason = add_member(community, "earlier"), community.reasons.get(slug="abuse")
    for title in ("Be kind", "No spam", "Stay on topic"):
        add_rule(community, title)
    source, start = enumerate(comments(count)), timezone.now() - timedelta(seconds=count)
    while batch := list(islice(source, 1000)):
        sent = [Incoming(**c, created_at=start + timedelta(seconds=n)) for n, (c, _) in batch]
        stored = receive(community, sent)
        jobs = ScoringJob.objects.select_related("revision").order_by("pk")
        scored = zip(jobs, batch, strict=True)
        store_scores(community, [assessment(job, score) for job, (_, (_, score)) in scored])
        for comment in stored[0::100] + stored[1::100]:
            file_report(community, comment.external_id, reporter=comment.thread, reason=reason)
        decided = stored[10::100] + stored[11::100] + stored[12::100]
        decide(member, {comment.pk: comment.version for comment in decided}, Verdict.REMOVE)
        ScoringJob.objects.all().delete()


if __name__ == "__main__":
    django.setup()
    fill(int(sys.argv[1]))
