"""Every URL, asked for by every kind of visitor. A new URL must be given its rule here."""

import re
from unittest.mock import patch

import pytest
from django.core.exceptions import PermissionDenied
from django.http import Http404
from django.shortcuts import get_object_or_404
from django.test import Client
from django.urls import URLResolver, get_resolver
from django.utils import timezone

from annotate.labelling.jobs import label_a_sample
from moderation.accounts.members import add_member
from moderation.accounts.users import operator
from moderation.authors.sanctions import sanction
from moderation.connectors.connections import connect
from moderation.models import ApiKey, PersonalToken
from moderation.privacy.evidence.preserve import mark_as_evidence
from moderation.teams.teams import add_team
from moderation.web import access
from tests.helpers import fresh, remove, signed_in

RULES = {
    "anyone": """
        healthz sign-in/* sign-out/ reset/* ^reset/* account/email/<key>/
        account/two-factor/authenticate/
        api/v1/schema api/v1/docs $discovery/rest
    """,
    "holder of a secret": "c/report/ receipt/ statement/ sanction/ metrics",
    # Nobody here has a password or a device.
    "holder of a password": "account/confirm/ account/two-factor/reauthenticate/",
    "signed in": "/ account/* communities/",
    "operator": "c/join/",
    "any member": "c/wellness/",
    "reader of figures": "c/overview/ c/transparency/",
    "member": """
        c/ c/skip/ c/unskip/ c/renew/ c/arrivals/ c/undo/<batch>/ c/cases/<id>/escalate/
        c/revisions/<id>/pictures/<number>/
        c/comments/ c/comments/undo/<batch>/ c/comments/<id>/ c/comments/<id>/decide/
        c/queues/ c/queues/<id>/delete/ c/history/ c/history/<id>/reverse/ c/notices/<id>/dismiss/
        c/authors/ c/authors/<id>/ c/authors/<id>/mark/ c/authors/<id>/note/
        c/authors/<id>/sanction/ c/sanctions/<id>/undo/ c/sanctions/<id>/answer/ c/notices/
        c/labelling/ c/labelling/spot-checks/ c/labelling/<id>/label/
        c/labelling/items/<id>/ c/labelling/items/<id>/undo/
    """,
    "admin": """
        c/guide/* c/settings/* c/model/* c/explore/* c/export/<what>.<format>
        c/authors/network.graphml c/labelling/new/ c/labelling/<id>/ c/labelling/<id>/close/
        c/labelling/new/preview/ c/labelling/<id>/edit/ c/labelling/<id>/reopen/
        c/labelling/<id>/delete/
        c/labelling/<id>/answers.<format> c/labelling/items/<id>/settle/
    """,
    "key": """
        api/v1/comments api/v1/comments/<id> api/v1/authors/<id> api/v1/reports api/v1/events
        api/v1/reports/<id> v1alpha1/comments:suggestscore
    """,
    "scoring key": "api/v1/score v1alpha1/comments:analyze v1/moderations",
    "token": "api/v1/queue/next api/v1/cases* api/v1/sanctions* api/v1/overview",
}
PEOPLE = {"moderator", "admin", "read-only", "outsider", "operator"}
LET_IN = {
    "holder of a secret": set(),
    "holder of a password": set(),
    "signed in": PEOPLE,
    "operator": {"operator"},
    "member": {"moderator", "admin"},
    "any member": {"moderator", "admin", "read-only"},
    "reader of figures": {"admin", "read-only"},
    "admin": {"admin"},
    "key": {"key"},
    "scoring key": {"key", "scoring key"},
    "token": {"token"},
}
VALUES = {"slug": "forum", "batch": "00000000-0000-0000-0000-000000000000", "id": "999999"}
VALUES |= {"what": "labels", "format": "csv", "kind": "webhook", "mode": "live", "number": "0"}
VALUES |= {"key": "999999"}


def routes(patterns, prefix=""):
    for pattern in patterns:
        route = prefix + re.sub(r"<\w+:", "<", str(pattern.pattern))
        yield from (
            routes(pattern.url_patterns, route) if isinstance(pattern, URLResolver) else [route]
        )


def rule_for(route):
    short = route.replace("<slug>/", "") or "/"
    for rule, names in RULES.items():
        if any(
            short == name or (name[-1] == "*" and short.startswith(name[:-1]))
            for name in names.split()
        ):
            return rule
    return pytest.fail(f"{route} has no rule")


def lets_in(client, path):
    """The rows named do not exist, so a 404 counts as let in unless it is for the community."""
    # All may list their communities; that only the operator may add one has its own test.
    only_shows = path in ("/communities/", "/c/forum/overview/", "/c/forum/transparency/")
    for send in [client.get] if only_shows else [client.get, client.post]:
        with patch.object(access, "get_object_or_404", member_or_403):
            answer = send(path)
        to_sign_in = answer.headers.get("Location", "").startswith("/sign-in/")
        assert answer.status_code < 500, path
        if answer.status_code in (401, 403) or to_sign_in:
            return False
        if answer.status_code == 404 and VALUES["id"] not in path and "two-factor" not in path:
            return False
    return True


def member_or_403(members, **whose):
    try:
        return get_object_or_404(members, **whose)
    except Http404:
        raise PermissionDenied from None


@pytest.fixture
def visitors(community, elsewhere, ada, ana):
    def bearing(secret):
        return Client(headers={"Authorization": f"Bearer {secret}"})

    operator()
    return {
        "nobody": Client(),
        "moderator": signed_in(ana),
        "admin": signed_in(ada),
        "read-only": signed_in(add_member(community, "ro", "read-only")),
        "outsider": signed_in(add_member(elsewhere.community, "eve", "admin")),
        "operator": signed_in(add_member(elsewhere.community, "operator")),
        "key": bearing(ApiKey.issue(community=community)),
        "scoring key": bearing(ApiKey.issue(community=community, scoring_only=True)),
        "token": bearing(PersonalToken.issue(user=ana.user)),
    }


@pytest.mark.slow
def test_every_url_lets_in_only_whom_its_rule_names(visitors, community):
    wrong = []
    for route in routes(get_resolver().url_patterns):
        if (rule := rule_for(route)) == "anyone":
            continue
        path = "/" + re.sub(r"<(\w+)>", lambda name: VALUES[name[1]], route)
        for who, client in visitors.items():
            if lets_in(client, path) != (who in LET_IN[rule]):
                wrong.append((path, who))
            community.members.filter(user__is_superuser=True).delete()

    assert wrong == []


def test_no_row_of_one_community_opens_through_another(forum, community, elsewhere, ana, ada):
    """With ids that do exist, asked for by an admin of another community in their own."""
    comment = forum.reported(author="tom")
    made = sanction(ana, comment.author, "ban", "Spam")
    hook, job = (
        connect(community, "webhook", "https://a.test"),
        label_a_sample(community, 1, name="a"),
    )
    ids = {
        "comments": comment.pk,
        "cases": comment.case_id,
        "history": remove(ana, comment).pk,
        "authors": comment.author_id,
        "sanctions": made.pk,
        "connections": hook.pk,
        "members": ana.pk,
        "labelling": job.pk,
        "teams": add_team(community, "Safety").pk,
        "revisions": comment.current_id,
        "evidence": mark_as_evidence(ada, forum.post().pk, 1, "Police", timezone.now()).pk,
        "items": job.items.get().pk,
    }
    eve = signed_in(add_member(elsewhere.community, "eve", "admin"))
    tried = 0

    for route in routes(get_resolver().url_patterns):
        if (kind := re.search(r"^c/.*?(\w+)/<id>", route)) and kind[1] in ids:
            values = VALUES | {"slug": "elsewhere", "id": str(ids[kind[1]])}
            path = "/" + re.sub(r"<(\w+)>", lambda name, values=values: values[name[1]], route)
            assert eve.post(path, {"verdict": "keep"}).status_code in (302, 404), path
            assert eve.get(path).status_code in (404, 405), path
            tried += 1

    assert tried > 20
    assert (fresh(comment).status, fresh(made).stands, fresh(job).closed) == (
        "removed",
        True,
        False,
    )
    assert (fresh(hook).secret, fresh(ana).role) == (hook.secret, "moderator")
