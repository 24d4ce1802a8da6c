"""Load the demo forum."""

from datetime import timedelta
from itertools import cycle
from pathlib import Path

from django.utils import timezone

from moderation.accounts.members import add_member
from moderation.communities.create import create_community
from moderation.files.tables import Row, read_rows
from moderation.intake.incoming import Incoming
from moderation.intake.receive import receive
from moderation.models import Automation, Community, Origin, User, Verdict
from moderation.policy.automations import save_automation
from moderation.policy.rules import add_rule
from moderation.reports.file import file_report
from moderation.review.decide import decide

SLUG = "demo"
FORUM = Path(__file__).with_name("forum.csv")
RULES = {
    "No personal attacks": "Argue with the idea, and leave the person out of it.",
    "No threats": "Of violence or damage, even as a joke.",
    "No hate": "Nothing that runs people down for who they are.",
    "No spam": "No adverts, referral links or copy-pasted posts.",
}


def load_demo(admin: User) -> None:
    if Community.objects.filter(slug=SLUG).exists():
        return
    community = create_community(SLUG, "Spokes forum", admin=admin, public_form=True)
    rules = {title: add_rule(community, title, text) for title, text in RULES.items()}
    addresses = Automation(name="Home addresses", when={"words": ["home address"]}, then=["hold"])
    save_automation(community, addresses, None, by=admin)
    moderators = cycle([add_member(community, name) for name in ("demo-ana", "demo-ben")])
    reasons = {reason.slug: reason for reason in community.reasons.all()}

    rows = [row for _, row in read_rows(FORUM)]
    receive(community, map(_incoming, rows), Origin.FILE)
    for row in rows:
        for report in filter(None, row["reports"].split("|")):
            reporter, reason, note = report.split(":")
            file_report(community, row["id"], reporter=reporter, reason=reasons[reason], note=note)
        if row["decision"]:
            rule = rules.get(row["decision"])
            seen = dict(
                community.comments.filter(external_id=row["id"]).values_list("pk", "version")
            )
            decide(next(moderators), seen, Verdict.REMOVE if rule else Verdict.KEEP, rule=rule)
    # A week's reports were filed in a second, which makes every regular look like a target.
    community.notices.filter(author__isnull=False).delete()


def _incoming(row: Row) -> Incoming:
    return Incoming(
        id=row["id"],
        text=row["text"],
        author=row["author"],
        thread=row["thread"],
        parent=row["parent"],
        created_at=timezone.now() - timedelta(minutes=float(row["minutes_ago"])),
    )
