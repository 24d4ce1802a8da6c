"""Labelling jobs: the list, a new one, and how one is going."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404
from django.views.decorators.http import require_POST

from annotate.desk.verdicts import posted_value
from annotate.labelling import answers, jobs
from annotate.labelling.forms import JobForm, SharesForm
from annotate.labelling.items import agreement, disputes, open_to, progress
from annotate.labelling.spot_checks import MOST_WAITING, set_shares, spot_check
from annotate.models import Item, LabellingJob
from moderation.models import Member
from moderation.web.access import admin_page, done, member_page, page

Kind = LabellingJob.Kind

_SHOWN = 30


@member_page
def labelling(request: HttpRequest, member: Member) -> HttpResponse:
    community = member.community
    made = community.labelling_jobs.exclude(kind__in=LabellingJob.SPOT_CHECKS)
    listed = list(made.order_by("closed", "-pk")[:_SHOWN])
    standing = [spot_check(community, kind) for kind in LabellingJob.SPOT_CHECKS]
    so_far = progress(listed + standing)
    return page(
        request,
        member,
        "labelling/jobs.html",
        jobs=[(job, so_far[job.pk]) for job in listed],
        standing=[(job, so_far[job.pk]) for job in standing],
        spot_checks=open_to(member, None).count(),
        is_choosing=any(job.to_choose for job in listed),
    )


@admin_page
def new_job(request: HttpRequest, member: Member) -> HttpResponse:
    form = JobForm(request.POST or None, request.FILES or None)
    if not form.is_valid():
        return page(request, member, "labelling/new.html", form=form)
    about = dict(form.cleaned_data)
    kind, size, rows = (about.pop(name) for name in ("kind", "size", "file"))
    if kind == Kind.FILE:
        jobs.label_a_file(member.community, rows, **about)
    elif kind == Kind.SAMPLE:
        jobs.label_a_sample(member.community, size, **about)
    else:
        jobs.teach_the_model(member.community, size, **about)
    return done(request, member, "labelling", "Started the job.")


@admin_page
def shares(request: HttpRequest, member: Member) -> HttpResponse:
    now = {
        kind: 100 * spot_check(member.community, kind).share for kind in LabellingJob.SPOT_CHECKS
    }
    form = SharesForm(request.POST or None, initial={k.value: round(v, 4) for k, v in now.items()})
    if not form.is_valid():
        return page(request, member, "labelling/spot_checks.html", form=form, most=MOST_WAITING)
    set_shares(member.community, **{kind: v / 100 for kind, v in form.changes.items()})
    return done(request, member, "shares", "Saved.")


@admin_page
def job(request: HttpRequest, member: Member, id: int) -> HttpResponse:
    found = get_object_or_404(member.community.labelling_jobs, pk=id)
    alpha, people = agreement(found)
    return page(
        request,
        member,
        "labelling/job.html",
        job=found,
        progress=progress([found])[found.pk],
        alpha=alpha,
        people=people,
        disputes=disputes(found)[:_SHOWN],
    )


@admin_page
@require_POST
def settle(request: HttpRequest, member: Member, id: int) -> HttpResponse:
    item = get_object_or_404(Item, job__community=member.community, pk=id)
    said = answers.settle(member, item, posted_value(request))
    return done(request, member, "job", said, item.job_id)


@admin_page
@require_POST
def close(request: HttpRequest, member: Member, id: int) -> HttpResponse:
    jobs.close_job(member.community, id)
    return done(request, member, "labelling", "Closed the job. Its labels stay.")
