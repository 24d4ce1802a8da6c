"""Signing in by a link, or through the organisation's OpenID Connect provider."""

from urllib.parse import urlsplit

from allauth.account.utils import perform_login
from allauth.socialaccount.providers.openid_connect import views as oidc
from django.contrib import messages
from django.contrib.auth import logout
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST

from moderation.accounts.sign_in_links import use_sign_in_link

CAME_BY_LINK = "came_by_link"


@never_cache
def sign_in_link(request: HttpRequest, secret: str) -> HttpResponse:
    # Only a POST spends the link, so that a chat's preview of it does not.
    if request.method != "POST":
        return render(request, "accounts/link.html")
    if not (user := use_sign_in_link(secret)):
        messages.error(request, "That link has been used, replaced or revoked, or has expired.")
        return redirect("home" if request.user.is_authenticated else "account_login")
    logout(request)
    request.session[CAME_BY_LINK] = user.pk
    # Each start prints a link for an operator who has no password.
    is_first_run = user.is_superuser and not user.has_usable_password()
    then = reverse("home" if is_first_run else "account_set_password")
    response: HttpResponse = perform_login(request, user, redirect_url=then)
    return response


@require_POST
def single_sign_on(request: HttpRequest, provider_id: str) -> HttpResponse:
    """Go on to the provider from a page, as `form-action` would stop a redirect there."""
    answer: HttpResponse = oidc.login(request, provider_id)
    # If the provider could not be reached, it leads back to a page of ours that says so.
    if not urlsplit(address := answer.get("Location", "")).netloc:
        return answer
    response = render(request, "accounts/to_provider.html", {"address": address})
    response["Refresh"] = f"0; url={address}"
    return response
