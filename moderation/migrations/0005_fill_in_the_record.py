"""Work out, from what was stored, the facts that are now recorded as they happen."""

from collections import defaultdict
from datetime import date

from django.db import migrations
from django.db.models import Exists, F, OuterRef, Q, Subquery
from django.utils import timezone


def mark_what_is_not_live(apps, schema_editor):
    Comment, Revision = (apps.get_model("moderation", name) for name in ("Comment", "Revision"))
    uploaded = Q(comment__external_id__startswith="upload/") | Q(
        comment__external_id__startswith="suggested/"
    )
    Revision.objects.filter(uploaded, origin="history").update(origin="upload")
    # History that the platform has reported, or has been told of, stays live.
    history = Q(current__origin__in=["history", "upload"], reports=None)
    told = apps.get_model("moderation", "Outbox").objects.filter(event__comment=OuterRef("pk"))
    found = Comment.objects.filter(Q(is_unverified=True) | (history & ~Exists(told)))
    Comment.objects.filter(pk__in=found.values("pk")).update(is_live=False, wave=None)
    Comment.objects.filter(is_live=False, status="pending").update(status="visible")
    decisions = apps.get_model("moderation", "Decision").objects.filter(comment__is_live=False)
    decisions.update(is_live=False)


def find_leads(apps, schema_editor):
    decisions = apps.get_model("moderation", "Decision").objects
    for batch in list(decisions.filter(with_wave=True).values_list("batch", flat=True).distinct()):
        made = list(decisions.filter(batch=batch).select_related("comment").order_by("pk"))
        leads = [one for one in made if not one.with_wave] or made[:1]
        # Only the lines of a case go along in a batch that has several leads.
        by_case = {lead.case_id: lead for lead in leads if lead.case_id}
        by_author = {lead.comment.author_id: lead for lead in leads}
        followers = defaultdict(list)
        for one in made:
            if one not in leads:
                lead = by_case.get(one.comment.case_id) or by_author.get(one.comment.author_id)
                followers[(lead or leads[0]).comment_id].append(one.pk)
        for comment_id, ids in followers.items():
            decisions.filter(pk__in=ids).update(lead=comment_id)


def find_the_text_of_each_case(apps, schema_editor):
    Case, Report, Revision = (
        apps.get_model("moderation", name) for name in ("Case", "Report", "Revision")
    )
    texts = Revision.objects.filter(comment=OuterRef("comment"), number__isnull=False)
    latest = texts.order_by("-number").values("pk")
    Case.objects.update(
        revision=Subquery(latest.filter(received_at__lte=OuterRef("opened_at"))[:1])
    )
    waiting = Case.objects.filter(closed_at=None)
    flagged = Q(score__gte=F("community__review_threshold"))
    waiting.filter(flagged | Q(cause="edit") | Q(revision=None)).update(
        revision=Subquery(latest[:1])
    )
    reports = Report.objects.filter(comment=OuterRef("comment")).order_by("-pk")
    reported = waiting.filter(~flagged, Exists(reports), cause="report")
    reported.update(revision=Subquery(reports.values("revision")[:1]))


def find_what_settled_each_report(apps, schema_editor):
    earlier = apps.get_model("moderation", "Decision").objects.filter(
        comment=OuterRef("comment"),
        revision=OuterRef("revision"),
        created_at__lt=OuterRef("created_at"),
        by__isnull=False,
        undone_at=None,
    )
    reports = apps.get_model("moderation", "Report").objects
    reports.update(settled_by=Subquery(earlier.order_by("-pk").values("pk")[:1]))


def record_outcomes(apps, schema_editor):
    appeals = apps.get_model("moderation", "Appeal").objects
    for appeal in appeals.select_related("against", "answer", "comment__case"):
        if answer := appeal.answer:
            appeal.outcome = "turned_down" if answer.verdict == appeal.against.verdict else "upheld"
            appeal.answered_at = answer.created_at
        elif appeal.comment.erased:
            appeal.outcome, appeal.answered_at = "lapsed", appeal.comment.case.closed_at
        elif appeal.against.undone_at:
            appeal.outcome, appeal.answered_at = "upheld", appeal.against.undone_at
        appeal.save()
    sanctions = apps.get_model("moderation", "Sanction").objects
    sanctions.filter(author__erased=True).update(has_ended=True)


def move_appeals_against_sanctions(apps, schema_editor):
    Appeal, Case, Tally = (
        apps.get_model("moderation", name) for name in ("Appeal", "Case", "Tally")
    )
    for old in apps.get_model("moderation", "SanctionAppeal").objects.order_by("pk"):
        about = {"community_id": old.sanction.community_id, "sanction": old.sanction}
        outcome = "upheld" if old.is_upheld else "turned_down" if old.answered_at else ""
        kept = {
            name: getattr(old, name) for name in ("text", "created_at", "answered_at", "message")
        }
        Appeal.objects.create(**about, **kept, outcome=outcome)
        if old.answered_at:
            continue
        at, by = old.created_at, old.sanction.by_id
        Case.objects.create(
            **about, kind="appeal", cause="appeal", opened_at=at, queue_rank=at, barred_id=by
        )
        for day, name in [(timezone.localdate(at), "opened"), (date.min, "waiting")]:
            key = {"community_id": old.sanction.community_id, "day": day, "name": name}
            if not Tally.objects.filter(**key).update(count=F("count") + 1):
                Tally.objects.create(**key, count=1)


class Migration(migrations.Migration):
    dependencies = [("moderation", "0004_record_what_happened")]

    operations = [
        migrations.RunPython(mark_what_is_not_live),
        migrations.RunPython(find_leads),
        migrations.RunPython(find_the_text_of_each_case),
        migrations.RunPython(find_what_settled_each_report),
        migrations.RunPython(record_outcomes),
        migrations.RunPython(move_appeals_against_sanctions),
    ]
