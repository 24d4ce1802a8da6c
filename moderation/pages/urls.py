from django.contrib.auth.views import LoginView, LogoutView
from django.urls import include, path

from moderation.pages import (
    account,
    communities,
    connections,
    health,
    lists,
    members,
    report,
    settings,
)

settings_pages = [
    path("", settings.policy, name="policy"),
    path("rules/", lists.rules, name="rules"),
    path("rules/<int:id>/", lists.rules, name="rule"),
    path("rules/<int:id>/delete/", lists.retire_rule, name="delete-rule"),
    path("reasons/", lists.reasons, name="reasons"),
    path("reasons/<int:id>/", lists.reasons, name="reason"),
    path("reasons/<int:id>/delete/", lists.retire_reason, name="delete-reason"),
    path("watch-list/", lists.watch_list, name="watch-list"),
    path("watch-list/<int:id>/delete/", lists.unwatch, name="unwatch"),
    path("reporting/", settings.reporting, name="reporting"),
    path("alerts/", settings.alerts, name="alerts"),
    path("alerts/test/", settings.test_alert, name="test-alert"),
    path("members/", members.members, name="members"),
    path("members/<int:id>/link/", members.new_link, name="new-link"),
    path("members/<int:id>/role/", members.switch_role, name="switch-role"),
    path("members/<int:id>/remove/", members.remove, name="remove-member"),
    path("platform/", settings.platform, name="platform"),
    path("platform/<int:id>/revoke/", settings.revoke_key, name="revoke-key"),
    path("platform/<int:id>/rotate/", settings.rotate, name="rotate-key"),
    path("connections/", connections.connections, name="connections"),
    path("connections/new/<slug:kind>/", connections.new, name="new-connection"),
    path("connections/<int:id>/", connections.connection, name="connection"),
    path("connections/<int:id>/mode/<slug:mode>/", connections.mode, name="connection-mode"),
    path("connections/<int:id>/test/", connections.test, name="test-webhook"),
    path("connections/<int:id>/rotate/", connections.rotate, name="rotate-secret"),
    path("connections/<int:id>/delete/", connections.delete, name="disconnect"),
    path("deliveries/<int:id>/resend/", connections.resend, name="resend"),
]

urlpatterns = [
    path("", communities.home, name="home"),
    path("healthz", health.healthz),
    path("sign-in/", LoginView.as_view(template_name="account/sign_in.html"), name="sign-in"),
    path("sign-in/<slug:secret>/", account.sign_in_link, name="sign-in-link"),
    path("sign-out/", LogoutView.as_view(), name="sign-out"),
    path("account/", account.account, name="account"),
    path("account/tokens/<int:id>/revoke/", account.revoke_token, name="revoke-token"),
    path("communities/", communities.communities, name="communities"),
    path("c/<slug:slug>/join/", communities.join, name="join"),
    path("c/<slug:slug>/report/", report.report, name="report"),
    path("c/<slug:slug>/report/sent/", report.reported, name="reported"),
    path("c/<slug:slug>/notices/<int:id>/dismiss/", settings.dismiss_notice, name="dismiss"),
    path("c/<slug:slug>/settings/", include(settings_pages)),
]
