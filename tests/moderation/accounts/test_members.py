import re

import pytest

from moderation.accounts.members import add_member, operator, remove_member
from moderation.accounts.sign_in_links import sign_in_link
from moderation.models import Community
from moderation.record.errors import Refused
from tests.helpers import later, signed_in

MEMBERS = "/c/forum/settings/members/"


def is_signed_in(client):
    return client.get("/account/").status_code == 200


def test_a_sign_in_link_works_once_and_a_preview_does_not_spend_it(client, ana):
    link = sign_in_link(ana.user)

    client.get(link)
    client.post(link)
    assert is_signed_in(client)

    client.post("/sign-out/")
    client.post(link)
    assert not is_signed_in(client)


def test_a_sign_in_link_expires(client, ana):
    link = sign_in_link(ana.user)

    with later(days=4):
        client.post(link)

    assert not is_signed_in(client)


def test_a_password_can_be_set_and_guessing_it_is_stopped(client, as_ana):
    password = "a long and unusual phrase"
    as_ana.post("/account/", {"new_password1": password, "new_password2": password})
    client.post("/sign-in/", {"username": "ana", "password": password})
    assert is_signed_in(client)
    client.post("/sign-out/")

    for guess in [*"0123456789", password]:
        client.post("/sign-in/", {"username": "ana", "password": guess})

    assert not is_signed_in(client)


def test_an_admin_adds_a_member_and_gets_their_link(client, as_ada):
    page = as_ada.post(MEMBERS, {"name": "cy", "role": "moderator"}, follow=True).text

    client.post(re.search(r"/sign-in/fds_\w+/", page)[0])

    assert client.get("/c/forum/").status_code == 200
    assert client.get(MEMBERS).status_code == 403


def test_an_admin_cannot_take_over_someone_from_another_community(community, elsewhere, ada):
    stranger = add_member(elsewhere.community, "cy", "admin")

    with pytest.raises(Refused):
        add_member(community, "cy", by=ada.user)
    add_member(community, "cy")
    with pytest.raises(Refused):
        sign_in_link(stranger.user, by=ada.user)


def test_a_community_keeps_an_admin(ada):
    with pytest.raises(Refused, match="needs an admin"):
        remove_member(ada)


def test_a_removed_member_is_shut_out(as_ana, ana):
    remove_member(ana)

    assert not is_signed_in(as_ana)


def test_only_the_operator_creates_communities(community, as_ada):
    new = {"name": "New", "slug": "new", "base": "english"}
    assert as_ada.post("/communities/", new).status_code == 403

    signed_in(add_member(community, operator().username)).post("/communities/", new)

    assert Community.objects.get(slug="new").members.get().is_admin
