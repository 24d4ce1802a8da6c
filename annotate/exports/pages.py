"""Exports, as downloads."""

from django.http import Http404, HttpRequest, StreamingHttpResponse
from django.shortcuts import get_object_or_404

from annotate.exports import tables as exports
from moderation.models import Member
from moderation.record.admin_log import log_export
from moderation.web.access import admin_page


@admin_page
def export(request: HttpRequest, member: Member, what: str, format: str) -> StreamingHttpResponse:
    if what not in exports.EXPORTS:
        raise Http404
    return _download(member, exports.EXPORTS[what](member.community), what, format)


@admin_page
def answers(request: HttpRequest, member: Member, id: int, format: str) -> StreamingHttpResponse:
    job = get_object_or_404(member.community.labelling_jobs, pk=id)
    return _download(member, exports.answers(job), f"job-{id}", format)


def _download(
    member: Member, export: exports.Export, what: str, format: str
) -> StreamingHttpResponse:
    if format not in exports.FORMATS:
        raise Http404
    log_export(member.community, member.user, f"{what}.{format}")
    name = f"{member.community.slug}-{what}"
    return StreamingHttpResponse(
        export.lines(format),
        content_type=f"{exports.FORMATS[format]}; charset=utf-8",
        headers={"Content-Disposition": f'attachment; filename="{name}.{format}"'},
    )
