"""The admin log's page."""

from django import forms
from django.http import HttpRequest, HttpResponse

from moderation.models import LogEntry, Member
from moderation.web.access import admin_page, page

_PAGE = 50


class LogForm(forms.Form):
    area = forms.ChoiceField(choices=[("", "Everything"), *LogEntry.Area.choices], required=False)
    after = forms.IntegerField(required=False, min_value=1, max_value=2**63 - 1)


@admin_page
def admin_log(request: HttpRequest, member: Member) -> HttpResponse:
    form = LogForm(request.GET)
    form.is_valid()
    entries = member.community.admin_log.order_by("-pk")
    if area := form.cleaned_data.get("area"):
        entries = entries.filter(area=area)
    if after := form.cleaned_data.get("after"):
        entries = entries.filter(pk__lt=after)
    found = list(entries[: _PAGE + 1])
    older = found[_PAGE - 1].pk if len(found) > _PAGE else None
    return page(
        request, member, "communities/admin_log.html", form=form, entries=found[:_PAGE], after=older
    )
