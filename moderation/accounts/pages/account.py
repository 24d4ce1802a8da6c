"""A person's own password and tokens."""

from django import forms
from django.conf import settings
from django.contrib import messages
from django.contrib.auth import update_session_auth_hash
from django.contrib.auth.decorators import login_required
from django.contrib.auth.forms import PasswordChangeForm, SetPasswordForm
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST

from moderation.accounts.pages.sign_in import CAME_BY_LINK
from moderation.models import PersonalToken
from moderation.web.access import show_secret, signed_in


class TokenForm(forms.Form):
    name = forms.CharField(label="What it is for", max_length=80)


@login_required
@never_cache
def account(request: HttpRequest) -> HttpResponse:
    user = signed_in(request)
    # A link is also the way back in for someone who forgot their password.
    knows_it = user.has_usable_password() and not request.session.get(CAME_BY_LINK)
    password_form = (PasswordChangeForm if knows_it else SetPasswordForm)(
        user, request.POST if "new_password1" in request.POST else None
    )
    if settings.CAN_SEND_EMAIL:
        # Here, so that changing it takes the old password too.
        password_form.fields["email"] = forms.EmailField(
            label="E-mail address, for resetting it (optional)",
            required=False,
            initial=user.email,
            max_length=254,
        )
    token_form = TokenForm(request.POST if "name" in request.POST else None)
    if password_form.is_valid():
        user.email = password_form.cleaned_data.get("email", user.email)
        update_session_auth_hash(request, password_form.save())
        request.session.pop(CAME_BY_LINK, None)
        messages.success(request, "Your password is set.")
        return redirect("account")
    if token_form.is_valid():
        show_secret(
            request, "Your new token.", PersonalToken.issue(user=user, **token_form.cleaned_data)
        )
        return redirect("account")
    context = {
        "password_form": password_form,
        "token_form": token_form,
        "tokens": user.tokens.order_by("pk"),
    }
    return render(request, "accounts/account.html", context)


@login_required
@require_POST
def revoke_token(request: HttpRequest, id: int) -> HttpResponse:
    signed_in(request).tokens.filter(pk=id).delete()
    messages.success(request, "The token no longer works.")
    return redirect("account")
