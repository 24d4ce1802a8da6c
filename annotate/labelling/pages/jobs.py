"""Labelling jobs: the list, a new one, and how one is going."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404
from django.views.decorators.http import require_POST

from annotate.desk.verdicts import posted_value
from annotate.labelling import answers, jobs
from annotate.labelling.forms import EditJobForm, JobForm, SpotChecksForm, UploadForm
from annotate.labelling.items import agreement, disputes, open_to, progress
from annotate.labelling.second_opinions import MOST_WAITING, second_opinions, set_share
from annotate.models import Item, LabellingJob
from moderation.communities.settings import change_settings
from moderation.models import Member
from moderation.web.access import admin_page, done, moderator_page, page

Kind = LabellingJob.Kind

_SHOWN = 30


@moderator_page
def labelling(request: HttpRequest, member: Member) -> HttpResponse:
    listed = list(jobs.made_by_admins(member.community).order_by("closed", "-pk")[:_SHOWN])
    standing = second_opinions(member.community)
    so_far = progress([*listed, standing])
    return page(
        request,
        member,
        "labelling/jobs.html",
        jobs=[(job, so_far[job.pk]) for job in listed],
        standing=[(standing, so_far[standing.pk])],
        spot_checks=open_to(member, None).count(),
        is_choosing=any(job.to_choose and not job.closed for job in listed),
    )


@admin_page
def new_job(request: HttpRequest, member: Member) -> HttpResponse:
    form = JobForm(member.community, request.POST or None)
    is_file = request.POST.get("kind") == Kind.FILE
    upload = UploadForm(request.POST, request.FILES) if is_file else UploadForm()
    if upload.errors or not form.is_valid():
        return page(request, member, "labelling/new.html", form=form, upload=upload)
    about, said = dict(form.cleaned_data), "Started the job."
    kind, size = about.pop("kind"), about.pop("size")
    if is_file:
        jobs.label_a_file(member.community, upload.comments, **about)
        said += f" Left out {upload.skipped:,} with no text." if upload.skipped else ""
    elif kind == Kind.SAMPLE:
        jobs.label_a_sample(member.community, size, **about)
    else:
        jobs.teach_the_model(member.community, size, **about)
    return done(request, member, "labelling", said)


@admin_page
@require_POST
def preview(request: HttpRequest, member: Member) -> HttpResponse:
    upload = UploadForm(request.POST, request.FILES)
    upload.full_clean()
    return page(request, member, "labelling/preview.html", upload=upload)


@admin_page
def shares(request: HttpRequest, member: Member) -> HttpResponse:
    community = member.community
    now = {
        "serves_teaching_cases": community.serves_teaching_cases,
        "second_opinion": round(100 * second_opinions(community).share, 4),
    }
    form = SpotChecksForm(request.POST or None, initial=now)
    if not form.is_valid():
        return page(request, member, "labelling/spot_checks.html", form=form, most=MOST_WAITING)
    changes = form.changes
    if "second_opinion" in changes:
        set_share(community, changes.pop("second_opinion") / 100, by=member.user)
    change_settings(community, member.user, **changes)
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


@admin_page
@require_POST
def reopen(request: HttpRequest, member: Member, id: int) -> HttpResponse:
    jobs.reopen_job(member.community, id)
    return done(request, member, "labelling", "Reopened the job.")


@admin_page
@require_POST
def delete(request: HttpRequest, member: Member, id: int) -> HttpResponse:
    jobs.delete_job(member.community, id)
    return done(request, member, "labelling", "Deleted the job. Its labels stay.")


@admin_page
def edit(request: HttpRequest, member: Member, id: int) -> HttpResponse:
    found = get_object_or_404(jobs.made_by_admins(member.community), pk=id)
    form = EditJobForm(member.community, request.POST or None, instance=found)
    if not form.is_valid():
        return page(request, member, "labelling/edit.html", form=form)
    jobs.edit_job(member, found, **form.changes)
    return done(request, member, "job", "Saved.", id)
