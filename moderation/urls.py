from django.urls import include, path

from moderation.accounts.pages import members
from moderation.alerts import pages as alerts
from moderation.api import pages as keys
from moderation.appeals import pages as statements
from moderation.communities import pages as communities
from moderation.communities.admin_log import admin_log
from moderation.communities.powers import bans
from moderation.connectors import pages as connections
from moderation.connectors.webhook import pages as webhooks
from moderation.operations import banners, healthz, metrics
from moderation.policy import pages as policy
from moderation.privacy import pages as privacy
from moderation.privacy.evidence import pages as evidence
from moderation.reports.pages import receipt, report
from moderation.reports.pages import settings as reporting
from moderation.teams import pages as teams

settings_pages = [
    path("", policy.policy, name="policy"),
    path("rules/", policy.rules, name="rules"),
    path("rules/<int:id>/", policy.rules, name="rule"),
    path("rules/<int:id>/delete/", policy.delete_rule, name="delete-rule"),
    path("support/", policy.support, name="support"),
    path("reasons/", reporting.reasons, name="reasons"),
    path("reasons/<int:id>/", reporting.reasons, name="reason"),
    path("reasons/<int:id>/delete/", reporting.delete_reason, name="delete-reason"),
    path("automations/", policy.automations, name="automations"),
    path("automations/new/", policy.automation, name="new-automation"),
    path("automations/try/", policy.try_automation, name="try-automation"),
    path("automations/<int:id>/", policy.automation, name="automation"),
    path("automations/<int:id>/delete/", policy.delete_automation, name="delete-automation"),
    path("reporting/", reporting.reporting, name="reporting"),
    path("privacy/", privacy.privacy, name="privacy"),
    path("privacy/export/", privacy.export, name="export-person"),
    path("privacy/erase/", privacy.erase, name="erase-person"),
    path("privacy/comments/<int:id>/erase/", privacy.erase_text, name="erase-text"),
    path("admin-log/", admin_log, name="admin-log"),
    path("alerts/", alerts.alerts, name="alerts"),
    path("evidence/", evidence.listing, name="evidence"),
    path("evidence/<int:id>/", evidence.preserved, name="preserved"),
    path("evidence/<int:id>/download/", evidence.download, name="download-evidence"),
    path("evidence/<int:id>/release/", evidence.release, name="release-evidence"),
    path("evidence/comments/<int:id>/", evidence.preserve, name="preserve"),
    path("evidence/comments/<int:id>/download/", evidence.download_case, name="download-case"),
    path("teams/", teams.teams, name="teams"),
    path("teams/<int:id>/", teams.teams, name="team"),
    path("teams/<int:id>/delete/", teams.delete, name="delete-team"),
    path("members/bans/", bans, name="bans"),
    path("members/", members.members, name="members"),
    path("members/<int:id>/link/", members.new_link, name="new-link"),
    path("members/<int:id>/link/revoke/", members.revoke_link, name="revoke-link"),
    path("members/<int:id>/role/", members.switch_role, name="switch-role"),
    path("members/<int:id>/remove/", members.remove, name="remove-member"),
    path("platform/", keys.platform, name="platform"),
    path("platform/<int:id>/revoke/", keys.revoke, name="revoke-key"),
    path("platform/<int:id>/rotate/", keys.rotate, name="rotate-key"),
    path("connections/", connections.connections, name="connections"),
    path("connections/new/<slug:kind>/", connections.new, name="new-connection"),
    path("connections/<int:id>/", connections.connection, name="connection"),
    path("connections/<int:id>/mode/<slug:mode>/", connections.mode, name="connection-mode"),
    path("connections/<int:id>/test/", webhooks.test, name="test-webhook"),
    path("connections/<int:id>/rotate/", webhooks.rotate, name="rotate-secret"),
    path("connections/<int:id>/delete/", connections.remove, name="disconnect"),
    path("deliveries/<int:id>/resend/", connections.send_again, name="resend"),
    path("deliveries/<int:id>/give-up/", connections.stop_trying, name="give-up"),
]

urlpatterns = [
    path("", communities.home, name="home"),
    path("healthz", healthz.healthz),
    path("metrics", metrics.metrics),
    path("", include("moderation.accounts.urls")),
    path("communities/", communities.communities, name="communities"),
    path("c/<slug:slug>/join/", communities.join, name="join"),
    path("c/<slug:slug>/report/", report.report, name="report"),
    path("receipt/", receipt.receipt, name="receipt"),
    path("statement/", statements.statement, name="statement"),
    path("sanction/", statements.sanction, name="sanction-statement"),
    path("c/<slug:slug>/notices/", banners.poll, name="notices"),
    path("c/<slug:slug>/notices/<int:id>/dismiss/", alerts.dismiss_notice, name="dismiss"),
    path("c/<slug:slug>/settings/", include(settings_pages)),
]
