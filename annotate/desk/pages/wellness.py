from django.http import HttpRequest, HttpResponse

from annotate.desk.forms import WellnessForm
from moderation.cases.claims import release
from moderation.models import Member
from moderation.web.access import done, own_page, page
from moderation.web.forms import posted


@own_page
def wellness(request: HttpRequest, member: Member) -> HttpResponse:
    form = WellnessForm(posted(request), instance=member)
    if not form.is_valid():
        return page(request, member, "desk/wellness.html", form=form)
    member.save(update_fields=list(form.fields))
    # The case in their hands may be of a kind that they have just opted out of.
    release(member)
    return done(request, member, "wellness", "Saved.")
