import re
from io import StringIO

import pytest
from django.core.management import CommandError, call_command

from moderation.accounts.members import add_member, remove_member
from moderation.accounts.sign_in_links import sign_in_link
from moderation.accounts.users import operator
from moderation.connectors.connections import connect
from moderation.models import ApiKey, Community, PersonalToken
from moderation.record.errors import Refused
from tests.helpers import fresh, later, remove, signed_in, with_token
from tests.tab import Tab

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


def test_an_admin_adds_a_member_and_gets_their_link(client, as_ada):
    page = as_ada.post(MEMBERS, {"name": "cy", "role": "moderator"}, follow=True).text

    client.post(re.search(r"/sign-in/fds_\w+/", page)[0])

    assert client.get("/c/forum/").status_code == 200
    assert client.get(MEMBERS).status_code == 403


def test_an_admin_cannot_take_over_someone_from_another_community(community, elsewhere, ada):
    stranger = add_member(elsewhere.community, "cy", "admin")

    with pytest.raises(Refused):
        add_member(community, "cy", existing=True, by=ada.user)
    add_member(community, "cy", existing=True)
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


def run(*arguments):
    call_command(*arguments, stdout=(out := StringIO()), stderr=StringIO())
    return out.getvalue().split()


def test_the_command_never_takes_a_namesake_for_the_same_person(community, elsewhere):
    run("add_member", "elsewhere", "kim", "--role", "admin")
    with pytest.raises(CommandError, match="--existing"):
        run("add_member", "forum", "Kim")
    assert not community.members.exists()


def test_adding_an_existing_account_hands_out_no_way_into_it(community, elsewhere):
    kim = add_member(elsewhere.community, "kim").user
    assert run("add_member", "forum", "kim", "--existing") == []
    assert community.members.get().user == kim
    assert not kim.tokens.exists()
    assert not kim.sign_in_links.exists()


def test_the_operator_must_tick_a_box_to_add_an_existing_account(community, elsewhere):
    kim = add_member(elsewhere.community, "kim").user
    tab = Tab(signed_in(add_member(community, operator().username, "admin")), MEMBERS)
    assert "has an account already" in tab.press("Add member", name="kim").text
    assert not community.members.filter(user=kim).exists()
    assert "signs in as before" in tab.press("Add member", name="kim", existing="on").text
    assert not kim.sign_in_links.exists()


@pytest.mark.parametrize("name", ["ada", "ADA", "operator"])
def test_adding_a_member_again_changes_nothing(community, as_ada, name):
    add_member(community, operator().username, "admin")
    assert "a member already" in Tab(as_ada, MEMBERS).press("Add member", name=name).text
    assert {one.role for one in community.members.all()} == {"admin"}


def test_a_removed_members_name_passes_on_without_their_history(forum, community, ana):
    decision = remove(ana, forum.reported())
    remove_member(ana)
    newcomer = add_member(community, "Ana")
    assert newcomer.user != ana.user
    assert fresh(decision).by.username == "ana (removed)"


def test_a_new_link_cancels_the_last_and_can_be_revoked(client, as_ada, ana):
    links = [sign_in_link(ana.user) for _ in range(2)]
    client.post(links[0])
    assert not is_signed_in(client)
    Tab(as_ada, MEMBERS).press("Revoke link")
    client.post(links[1])
    assert not is_signed_in(client)


def test_no_token_or_link_works_for_an_inactive_user(client, ana):
    api, link = with_token(ana), sign_in_link(ana.user)
    ana.user.is_active = False
    ana.user.save()
    client.post(link)
    assert not is_signed_in(client)
    assert api.post("/api/v1/queue/next", {"community": "forum"}).status_code == 401


def test_a_stale_page_does_not_overwrite_a_role(as_ada, ana):
    stale = Tab(as_ada, MEMBERS)
    Tab(as_ada, MEMBERS).press("Save", 1, role="admin")
    assert "was changed" in stale.press("Save", 1, role="read-only").text
    assert fresh(ana).is_admin


def test_what_cannot_be_undone_asks_first(community, ada, as_ada, ana):
    ApiKey.issue(community=community, name="old")
    PersonalToken.issue(user=ada.user, name="old")
    hook = connect(community, "webhook", "https://a.test")
    for page, label, rows in [
        (MEMBERS, "Remove… ana", community.members.filter(pk=ana.pk)),
        ("/c/forum/settings/platform/", "Revoke…", community.keys),
        ("/account/", "Revoke…", ada.user.tokens),
        (f"/c/forum/settings/connections/{hook.pk}/", "Disconnect…", community.connections),
    ]:
        link = next(a for a in Tab(as_ada, page).html.select("a") if a.text.startswith(label))
        asked = Tab(as_ada, link["href"])
        assert rows.all().exists()
        asked.press(label[:6])
        assert not rows.all().exists()
