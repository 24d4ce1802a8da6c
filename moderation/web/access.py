"""Who may see a community's pages."""

from collections.abc import Callable
from functools import wraps
from typing import Any

from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.core.exceptions import PermissionDenied
from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.utils.http import url_has_allowed_host_and_scheme
from django.views.decorators.cache import never_cache
from rest_framework.permissions import SAFE_METHODS
from rest_framework.throttling import BaseThrottle

from moderation.models import Member, User

# The level of a message that holds a secret. base.html knows it too.
SECRET = 26
View = Callable[..., HttpResponseBase]


def _page_for(may: Callable[[Member, HttpRequest], bool]) -> Callable[[View], View]:
    """Make a decorator that calls the view with the visitor's membership in place of the slug."""

    def decorator(view: View) -> View:
        @login_required
        @never_cache
        @wraps(view)
        def checked(request: HttpRequest, slug: str, **kwargs: Any) -> HttpResponseBase:
            members = Member.objects.select_related("community")
            member = get_object_or_404(members, community__slug=slug, user=signed_in(request))
            member.user = signed_in(request)
            if not may(member, request):
                raise PermissionDenied
            return view(request, member, **kwargs)

        return checked

    return decorator


def may_ask(member: Member, request: Any) -> bool:
    """A read-only member may look, and no more."""
    return member.decides or request.method in SAFE_METHODS


member_page = _page_for(may_ask)
# Where a member changes nothing but their own settings.
own_page = _page_for(lambda member, _: True)
moderator_page = _page_for(lambda member, _: member.decides)
figures_page = _page_for(lambda member, _: member.sees_figures)
admin_page = _page_for(lambda member, _: member.is_admin)


def signed_in(request: HttpRequest) -> User:
    assert isinstance(request.user, User)
    return request.user


def client_address(request: Any) -> str:
    """Read X-Forwarded-For only as far as FLAGDESK_PROXIES says to trust it."""
    return BaseThrottle().get_ident(request)


def page(
    request: HttpRequest, member: Member, template: str, status: int = 200, **context: Any
) -> HttpResponse:
    context |= {"member": member, "community": member.community}
    return render(request, template, context, status=status)


def done(
    request: HttpRequest, member: Member, name: str, message: str = "", *args: object
) -> HttpResponse:
    """After a write, go to the community's page with this name and say what happened."""
    messages.success(request, message)
    return redirect(name, member.community.slug, *args)


def confirm(
    request: HttpRequest,
    member: Member | None,
    question: str,
    consequence: str,
    button: str,
    cancel: str,
) -> HttpResponse:
    """Ask before what cannot be undone. The page posts to its own address."""
    context = {
        "question": question,
        "consequence": consequence,
        "button": button,
        "cancel": reverse(cancel, args=[member.community.slug] if member else []),
        "member": member,
        "community": member and member.community,
    }
    return render(request, "parts/confirm.html", context)


def back(request: HttpRequest, name: str = "home", *args: object) -> HttpResponse:
    """Go back to the page that sent the request, with its filters; or to the named page."""
    return redirect(previous_page(request) or reverse(name, args=args))


def previous_page(request: HttpRequest) -> str:
    """Return the address of the page that sent the request, if that is one of ours."""
    address = request.headers.get("Referer", "")
    return address if url_has_allowed_host_and_scheme(address, request.get_host()) else ""


def show_secret(request: HttpRequest, about: str, secret: str) -> None:
    """Show a secret once, on the next page. It travels in a cookie, and is not stored."""
    messages.add_message(request, SECRET, secret, extra_tags=about)
