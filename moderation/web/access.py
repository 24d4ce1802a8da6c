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
from rest_framework.throttling import BaseThrottle

from moderation.models import Member, User

# The level of a message that holds a secret. base.html knows it too.
SECRET = 26
View = Callable[..., HttpResponseBase]


def member_page(view: View) -> View:
    """Call the view with the visitor's membership in place of the community's slug."""

    @login_required
    @never_cache
    @wraps(view)
    def checked(request: HttpRequest, slug: str, **kwargs: Any) -> HttpResponseBase:
        members = Member.objects.select_related("community")
        member = get_object_or_404(members, community__slug=slug, user=signed_in(request))
        member.user = signed_in(request)
        return view(request, member, **kwargs)

    return checked


def admin_page(view: View) -> View:
    @member_page
    @wraps(view)
    def checked(request: HttpRequest, member: Member, **kwargs: Any) -> HttpResponseBase:
        if not member.is_admin:
            raise PermissionDenied
        return view(request, member, **kwargs)

    return checked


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
