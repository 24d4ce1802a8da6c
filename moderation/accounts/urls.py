"""The pages of django-allauth that Flagdesk uses, under the names that it expects, and our own."""

from allauth.account import views as allauth
from allauth.socialaccount import views as social
from allauth.socialaccount.providers.openid_connect import views as oidc
from django.conf import settings
from django.urls import include, path, re_path

from moderation.accounts.pages import account, sign_in

# Identities are stored under their issuer, so that another provider's `sub` matches none.
_PROVIDER = {"provider_id": settings.OIDC_ISSUER}

urlpatterns = [
    path("sign-in/", allauth.login, name="account_login"),
    path("sign-in/sso/", sign_in.single_sign_on, _PROVIDER, name="openid_connect_login"),
    path("sign-in/sso/callback/", oidc.callback, _PROVIDER, name="openid_connect_callback"),
    path("sign-in/inactive/", allauth.account_inactive, name="account_inactive"),
    path("sign-in/<slug:secret>/", sign_in.sign_in_link, name="sign-in-link"),
    path("sign-out/", allauth.logout, name="account_logout"),
    path("reset/", allauth.password_reset, name="account_reset_password"),
    path("reset/sent/", allauth.password_reset_done, name="account_reset_password_done"),
    path(
        "reset/done/",
        allauth.password_reset_from_key_done,
        name="account_reset_password_from_key_done",
    ),
    re_path(
        r"^reset/(?P<uidb36>[0-9A-Za-z]+)-(?P<key>.+)/$",
        allauth.password_reset_from_key,
        name="account_reset_password_from_key",
    ),
    path("account/", account.account, name="account"),
    path("account/confirm/", allauth.reauthenticate, name="account_reauthenticate"),
    path("account/email/", allauth.email, name="account_email"),
    path("account/email/<str:key>/", allauth.confirm_email, name="account_confirm_email"),
    path("account/password/", allauth.password_change, name="account_change_password"),
    path("account/password/new/", account.new_password, name="account_set_password"),
    path("account/sso/", social.connections, name="socialaccount_connections"),
    path("account/tokens/<int:id>/revoke/", account.revoke_token, name="revoke-token"),
    path("account/two-factor/", include("allauth.mfa.urls")),
]
