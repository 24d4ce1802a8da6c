"""Fill a site with made-up comments and scores: 10,000 through the real actions, then copies.

Usage: python -m benchmarks.seed COMMENTS
Of each hundred comments, ten wait as cases, two of those reported, and three are decided.
"""

import random
import sys
import uuid
from datetime import timedelta
from itertools import accumulate, islice, product

import django
from django.apps import apps
from django.core.management.color import no_style
from django.db import connection, transaction

SLUG = "bench"
_SYLLABLES = ["".join(pair) for pair in product("bdfgklmnprstvz", "aeiou")]
WORDS = ["".join(parts) for parts in islice(product(_SYLLABLES, repeat=3), 0, None, 7)]
_ZIPF = list(accumulate(1 / rank for rank in range(1, len(WORDS) + 1)))
COMMON_WORD, MIDDLING_WORD, RARE_WORD = WORDS[3], WORDS[1000], "needle"
# The oldest comments, and so the furthest from where a search begins.
NEEDLES = [{"id": f"needle-{n}", "text": f"{RARE_WORD} {WORDS[n]}"} for n in range(40)]
ORIGINALS = 10_000
_COPIED = ["Author", "Comment", "Revision", "Score", "Case", "Report", "Decision", "Label", "Event"]


def comments(count, seed=0):
    """Yield each comment as the API takes it, with its score."""
    rng = random.Random(seed)
    for number in range(count):
        words = rng.choices(WORDS, cum_weights=_ZIPF, k=rng.randint(10, 64))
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
    from moderation.accounts.members import add_member
    from moderation.intake.incoming import Incoming
    from moderation.intake.receive import receive
    from moderation.models import Community, ScoringJob, Verdict
    from moderation.policy.rules import add_rule
    from moderation.reports.file import file_report
    from moderation.review.decide import decide
    from moderation.scoring.assess import Assessment
    from moderation.scoring.store import store_scores

    def assessment(job, score):
        categories = dict.fromkeys(CATEGORIES, 0.0) | {"toxic": score, "insult": score - 0.2}
        result = Result(score, categories, {"tiered": score, "bert": score})
        return Assessment(job, "base", result, [(0, 6)], (), (), None)

    community = Community.objects.get(slug=SLUG)
    Community.objects.update(guide="")
    member, reason = add_member(community, "earlier"), community.reasons.get(slug="abuse")
    for title in ("Be kind", "No spam", "Stay on topic"):
        add_rule(community, title)
    receive(community, [Incoming(**needle) for needle in NEEDLES])
    ScoringJob.objects.all().delete()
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


def multiply(times):
    """Copy every row but the needles' in SQL, under new ids. The actions would take an hour."""
    from moderation.cases.statistics import update_statistics

    models = [apps.get_model("moderation", name) for name in _COPIED]
    step = {model: model.objects.latest("pk").pk for model in models}

    def value(field, copy):
        if shift := step.get(field.model if field.primary_key else field.related_model):
            return f'"{field.column}" + {copy * shift}'
        if field.name in ("external_id", "thread", "parent"):
            return f"{field.column} || '/{copy}'"
        if field.name == "batch":
            return f"'{uuid.uuid4().hex}'"
        if field.name == "number" and field.model is models[-1]:
            return f"number + {copy * step[field.model]}"
        return f'"{field.column}"'

    comment = models[1]
    for copy in range(1, times):
        with (
            connection.constraint_checks_disabled(),
            transaction.atomic(),
            connection.cursor() as cursor,
        ):
            for model in models:
                table, fields = model._meta.db_table, model._meta.concrete_fields
                first = len(NEEDLES) if model in models[1:3] else 0
                columns = ", ".join(f'"{field.column}"' for field in fields)
                values = ", ".join(value(field, copy) for field in fields)
                cursor.execute(
                    f"INSERT INTO {table} ({columns}) SELECT {values} FROM {table}"
                    f" WHERE id > {first} AND id <= {step[model]}"
                )
            cursor.execute(
                "INSERT INTO moderation_search (rowid, words)"
                f" SELECT rowid + {copy * step[comment]}, words FROM moderation_search"
                f" WHERE rowid > {len(NEEDLES)} AND rowid <= {step[comment]}"
            )
    with connection.cursor() as cursor:
        cursor.execute(f"UPDATE moderation_tally SET count = count * {times}")
        if connection.vendor == "postgresql":
            cursor.execute("".join(connection.ops.sequence_reset_sql(no_style(), models)))
            # What autovacuum would have done while the site grew.
            cursor.execute("VACUUM ANALYZE")
    update_statistics()


if __name__ == "__main__":
    django.setup()
    fill(ORIGINALS)
    multiply(int(sys.argv[1]) // ORIGINALS)
