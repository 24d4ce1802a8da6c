"""Read a community's policy, and the facts of its comments, from the database."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from datetime import datetime, timedelta

from cachetools import LRUCache

from ml.scores import Result
from moderation.models import Comment, Community, Report, Score
from moderation.policy.conditions import OF_REPORTS
from moderation.policy.facts import Facts
from moderation.policy.outcome import Automations, Policy
from moderation.policy.strikes import ages, strikes_around

_MOST_COMMENTS = 20_000
# By the rows' ids and times. A row never changes, and a long word list takes a while to compile.
_compiled: LRUCache[object, Automations] = LRUCache(200)


def policy_of(community: Community) -> Policy:
    rules = {
        rule.key: rule for rule in community.rules.filter(retired=False).defer("breaks", "fine")
    }
    return Policy(community, rules, automations_of(community))


def automations_of(community: Community) -> Automations:
    standing = community.automations.filter(retired=False)
    key = tuple(standing.values_list("pk", "created_at"))
    if (found := _compiled.get(key)) is None:
        found = _compiled[key] = Automations(standing.model.objects.filter(pk__in=dict(key)))
    return found


def stored_result(score: Score) -> Result:
    return Result(
        score=score.value,
        categories=score.categories,
        stages=score.stages,
        language=score.language or None,
        checked=score.checked,
        rules=score.rules or {},
    )


def facts_of(
    results: Mapping[Comment, Result], automations: Automations, at: datetime | None = None
) -> dict[Comment, Facts]:
    """Return each comment's facts. Load `current` and `author` with them.

    Strikes count until `at`, or else until the text arrived. What no automation asks is not read.
    """
    comments = list(results)
    written = _written(comments, automations.looks_back("comments_at_least"))
    struck = strikes_around(comments, automations)
    reports = _reports(comments) if automations.using(*OF_REPORTS) else {}

    def facts(comment: Comment) -> Facts:
        revision, author = comment.revision, comment.author
        said, joined = revision.facts or {}, author and author.joined_at
        return Facts(
            revision.text,
            results[comment],
            channel=comment.channel or None,
            attachments=None if revision.attachments is None else len(revision.attachments),
            mentions=len(set(said.get("mentions", ()))),
            reports=len(dict(reported := reports.get(revision.pk, []))),
            reasons={reason for _, reason in reported},
            is_account=comment.is_account,
            mark=comment.authors_mark,
            account_age=comment.created_at - joined if joined else None,
            posts=said.get("features", {}).get("posts"),
            comments=[
                comment.created_at - then
                for then, id in written.get(comment.author_id, ())
                # An edit is no part of a flood.
                if (then, id) <= (comment.created_at, comment.pk) and revision.number == 1
            ],
            strikes=ages(struck.get(comment.author_id, ()), at or revision.received_at),
        )

    return {comment: facts(comment) for comment in comments}


def _written(
    comments: Sequence[Comment], period: timedelta | None
) -> dict[int | None, list[tuple[datetime, int]]]:
    found: dict[int | None, list[tuple[datetime, int]]] = defaultdict(list)
    if period and comments:
        times = [comment.created_at for comment in comments]
        theirs = Comment.objects.filter(
            author__in={comment.author_id for comment in comments},
            created_at__range=(min(times) - period, max(times)),
            is_account=False,
            is_live__in={comment.is_live for comment in comments},
        )
        rows = theirs.order_by("-created_at").values_list("author", "created_at", "pk")
        for author, at, id in rows[:_MOST_COMMENTS]:
            found[author].append((at, id))
    return found


def _reports(comments: Sequence[Comment]) -> dict[int, list[tuple[int, str]]]:
    """Return each revision's reporters, with their reasons."""
    reports = Report.objects.standing().filter(revision__in=[one.current_id for one in comments])
    found = defaultdict(list)
    for revision, reporter, reason in reports.values_list("revision", "reporter", "reason__slug"):
        found[revision].append((reporter, reason))
    return found
