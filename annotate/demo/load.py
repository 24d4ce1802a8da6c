"""Load the demo forum: a model-written month, replayed through the real actions."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from datetime import datetime, timedelta
from itertools import cycle, groupby
from pathlib import Path
from unittest.mock import patch

from django.db import transaction
from django.utils import timezone

from annotate.authors.ranking import rank_authors
from annotate.authors.ties import follow_comments
from annotate.explore.runs import ask_to_explore
from annotate.rules.learn import learn_rules
from annotate.training.runs import train_here
from ml.explore import findings
from ml.serving.bert import BertUnavailable
from ml.serving.files import base_model
from ml.training.recipes import DEFAULT
from moderation.accounts.members import add_member
from moderation.appeals.file import file_appeal
from moderation.authors.sanctions import sanction
from moderation.cases.claims import claim_next
from moderation.communities.create import create_community
from moderation.files.tables import Row, read_rows
from moderation.intake.incoming import Incoming
from moderation.intake.receive import receive
from moderation.models import Community, Member, Origin, Sanction, User, Verdict
from moderation.policy.file import put_in_force, read_policy
from moderation.reports.file import file_report
from moderation.review.decide import decide
from moderation.scoring.worker import score_a_round

SLUG = "demo"
_FORUM = Path(__file__).with_name("forum.csv")
_POLICY = Path(__file__).with_name("policy.toml")
_DAY = 24 * 60
# Days ago. What has come since the last of these waits for the visitor.
_TRAINED_ON = (12, 1)
_SANCTIONS = {
    ("grimpeur88", 20): (Sanction.Kind.WARN, "Three personal attacks in a week.", None),
    ("coinlord", 5): (Sanction.Kind.BAN, "Posts nothing but scams.", None),
    ("torque_tom", 9): (Sanction.Kind.MUTE, "A threat, after earlier removals.", 1),
}


def load_demo(admin: User, say: Callable[[str], None]) -> None:
    if Community.objects.filter(slug=SLUG).exists():
        return
    say("Replaying a month of the demo forum. This happens once.")
    # Without it the demo has the n-gram stage alone, and its banner says so.
    with suppress(BertUnavailable):
        base_model().bert.prepare()
    rows = {row["id"]: row for _, row in read_rows(_FORUM)}
    with transaction.atomic():
        community = create_community(
            SLUG, "Spokes, a demo forum", admin=admin, public_form=True, guide=Community.Guide.TOUR
        )
        put_in_force(community, read_policy(_POLICY.read_text(encoding="utf-8"), community))
        _replay(community, rows)
        follow_comments()
        rank_authors()
        ask_to_explore(community, findings.DEFAULT)


def _replay(community: Community, rows: dict[str, Row]) -> None:
    now = timezone.now()
    moderators = cycle([add_member(community, name) for name in ("demo-ana", "demo-ben")])
    for days_ago, grouped in groupby(rows.values(), lambda row: float(row["minutes_ago"]) // _DAY):
        day = list(grouped)
        with _at(now - timedelta(minutes=float(day[-1]["minutes_ago"]))):
            _post(community, day, now)
        if days_ago:
            with _at(now - timedelta(days=days_ago)):
                _work(next(moderators), rows, int(days_ago))
    for row in rows.values():
        if row["appeal"] and (removal := community.comments.get(external_id=row["id"]).decision):
            with _at(now - timedelta(hours=20)):
                file_appeal(community, removal, row["appeal"])


@contextmanager
def _at(when: datetime) -> Iterator[None]:
    """Set Django's clock. Nothing else runs in this process yet."""
    with patch.object(timezone, "now", lambda: when):
        yield


def _post(community: Community, rows: list[Row], now: datetime) -> None:
    receive(community, [_incoming(row, now) for row in rows], Origin.FILE)
    _score()
    for row in rows:
        for report in filter(None, row["reports"].split("|")):
            reporter, slug, note = report.split(":")
            reason = community.reasons.get(slug=slug)
            file_report(community, row["id"], reporter=reporter, reason=reason, note=note)
    _score()


def _incoming(row: Row, now: datetime) -> Incoming:
    return Incoming(
        id=row["id"],
        text=row["text"],
        author=row["author"],
        thread=row["thread"],
        parent=row["parent"],
        created_at=now - timedelta(minutes=float(row["minutes_ago"])),
    )


def _work(member: Member, rows: dict[str, Row], days_ago: int) -> None:
    """Decide what the desk gives. A row names the rule that it breaks, if any."""
    community = member.community
    while case_id := claim_next(member):
        comment = community.comments.get(cases=case_id)
        rule = community.rules.filter(title=rows[comment.external_id]["decision"]).first()
        decide(
            member,
            {comment.pk: comment.version},
            Verdict.REMOVE if rule else Verdict.KEEP,
            rule=rule,
        )
    for (name, day), (kind, reason, days) in _SANCTIONS.items():
        if day == days_ago:
            sanction(member, community.authors.get(external_id=name), kind, reason, days)
    if days_ago in _TRAINED_ON and base_model().bert.ready:
        train_here(community, DEFAULT, log=lambda _: None)
        learn_rules()
        _score()


def _score() -> None:
    while score_a_round():
        pass
