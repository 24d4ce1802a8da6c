"""The transparency report, as a page and as CSV."""

from collections import defaultdict
from datetime import timedelta

from django import forms
from django.http import HttpRequest, HttpResponse
from django.utils import timezone

from annotate.analytics.transparency import Figure, transparency
from annotate.exports.tables import csv_lines
from moderation.models import Member
from moderation.record.admin_log import log_export
from moderation.web.access import figures_page, page


class PeriodForm(forms.Form):
    first = forms.DateField(label="From", widget=forms.DateInput({"type": "date"}, "%Y-%m-%d"))
    last = forms.DateField(label="To", widget=forms.DateInput({"type": "date"}, "%Y-%m-%d"))

    def clean(self) -> None:
        super().clean()
        first, last = map(self.cleaned_data.get, ("first", "last"))
        if first and last and not (first <= last and first.year >= 1970 and last.year <= 9000):
            raise forms.ValidationError("Give a period that ends after it begins.")


@figures_page
def report(request: HttpRequest, member: Member) -> HttpResponse:
    today = timezone.localdate()
    form = PeriodForm(request.GET or {"first": today - timedelta(days=364), "last": today})
    figures = transparency(member.community, **form.cleaned_data) if form.is_valid() else []
    if figures and "csv" in request.GET:
        name = "{}-transparency-{first}-{last}.csv".format(
            member.community.slug, **form.cleaned_data
        )
        log_export(member.community, member.user, name)
        return HttpResponse(
            csv_lines(Figure._fields, figures),
            content_type="text/csv; charset=utf-8",
            headers={"Content-Disposition": f'attachment; filename="{name}"'},
        )
    tables: dict[str, dict[str, dict[str, float | None]]] = defaultdict(dict)
    for section, item, measure, value in figures:
        tables[section].setdefault(item, {})[measure] = value
    sections = [
        (
            title,
            list(next(iter(rows.values()))),
            [(item, row.values()) for item, row in rows.items()],
        )
        for title, rows in tables.items()
    ]
    return page(request, member, "analytics/transparency.html", form=form, sections=sections)
