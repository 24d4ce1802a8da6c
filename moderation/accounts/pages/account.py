"""A person's own ways in: password, single sign-on and tokens."""

from allauth.mfa.utils import is_mfa_enabled
from allauth.socialaccount.models import SocialAccount
from django import forms
from django.conf import settings
from django.contrib import messages
from django.contrib.auth import update_session_auth_hash
from django.contrib.auth.decorators import login_required
from django.contrib.auth.forms import SetPasswordForm
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.cache import never_cache

from moderation.accounts.pages.sign_in import CAME_BY_LINK
from moderation.accounts.users import set_password
from moderation.models import PersonalToken
from moderation.web.access import confirm, show_secret, signed_in


class TokenForm(forms.Form):
    name = forms.CharField(label="What it is for", max_length=80)


@login_required
@never_cache
def account(request: HttpRequest) -> HttpResponse:
    user = signed_in(request)
    form = TokenForm(request.POST or None)
    if form.is_valid():
        show_secret(request, "Your new token.", PersonalToken.issue(user=user, **form.cleaned_data))
        return redirect("account")
    context = {
        "form": form,
        "tokens": user.tokens.order_by("pk"),
        "has_two_factor": is_mfa_enabled(user),
        "is_connected": SocialAccount.objects.filter(
            user=user, provider=settings.OIDC_ISSUER
        ).exists(),
    }
    return render(request, "accounts/account.html", context)


@login_required
@never_cache
def new_password(request: HttpRequest) -> HttpResponse:
    """For someone who has no password, or who came by a link because they forgot it."""
    user = signed_in(request)
    if user.has_usable_password() and request.session.get(CAME_BY_LINK) != user.pk:
        return redirect("account_change_password")
    form = SetPasswordForm(user, request.POST or None)
    if not form.is_valid():
        return render(request, "accounts/new_password.html", {"form": form})
    set_password(user, form.cleaned_data["new_password1"])
    update_session_auth_hash(request, user)
    request.session.pop(CAME_BY_LINK, None)
    messages.success(request, f"Your password is set. You sign in as {user.username}.")
    return redirect("home")


@login_required
def revoke_token(request: HttpRequest, id: int) -> HttpResponse:
    token = get_object_or_404(signed_in(request).tokens, pk=id)
    if request.method != "POST":
        loss = "Whatever uses it is shut out at once."
        return confirm(
            request, None, f"Revoke the token “{token.name}”?", loss, "Revoke", "account"
        )
    token.delete()
    messages.success(request, "The token no longer works.")
    return redirect("account")
