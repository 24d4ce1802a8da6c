import pytest

from moderation.accounts.members import add_member, change_role, remove_member
from moderation.authors.sanctions import sanction
from moderation.cases.claims import claim_next
from moderation.models import Case
from moderation.policy.file import put_in_force, read_policy, write_policy
from moderation.record.errors import Conflict, Refused
from moderation.review.escalate import escalate
from moderation.teams.teams import add_team, delete_team
from tests.helpers import (
    AT_RISK,
    FINE,
    RUDE,
    SPANISH,
    THREAT,
    automate,
    fresh,
    keep,
    remove,
    signed_in,
    with_token,
)
from tests.tab import Tab

DESK, LIST, TEAMS = "/c/forum/", "/c/forum/comments/", "/c/forum/settings/teams/"


@pytest.fixture
def safety(community, ana):
    team = add_team(community, "Safety", [ana.pk])
    automate(community, "route:Safety", "Threats", category_at_least={"threat": 0.5})
    return team


def test_only_the_team_and_admins_get_a_routed_case(forum, safety, ana, ben, ada, as_ben):
    comment = forum.post(THREAT, author="tom")
    assert claim_next(ben) is None
    assert "1 case is with a team" in Tab(as_ben, DESK).text
    assert THREAT not in Tab(as_ben, LIST).text
    assert "with the team Safety" in Tab(as_ben, f"{LIST}{comment.pk}/").text
    with pytest.raises(Conflict, match="team Safety"):
        keep(ben, comment)
    with pytest.raises(Refused):
        sanction(ben, comment.author, "remove_all", "No")
    assert claim_next(ana) == comment.case_id
    remove_member(ana)
    assert claim_next(ada) == comment.case_id


def test_routing_opens_no_case_but_holds_for_one_that_a_report_opens(forum, community, ana):
    team = add_team(community, "Español", [ana.pk])
    automate(community, "route:Español", language=["es"])
    spanish, english = forum.post(SPANISH), forum.post(FINE)
    assert forum.queue() == []
    for comment in (spanish, english):
        forum.report(comment)
    assert [fresh(one).case.team for one in (spanish, english)] == [team, None]


def test_a_report_reason_routes_even_a_comment_that_was_kept(forum, community, ben):
    team = add_team(community, "Safety")
    automate(community, "route:Safety", reported_for=["threat"])
    keep(ben, comment := forum.reported())
    forum.report(comment, "sam", "threat")
    assert fresh(comment).open_case.team == team


def test_someone_at_risk_is_routed_and_nothing_else(forum, community):
    team = add_team(community, "Care")
    automate(community, ["remove", "route:Care"], category_at_least={"self_harm": 0.5})
    comment = forum.post(AT_RISK)
    assert (comment.status, comment.case.team) == ("visible", team)


def test_a_wave_is_escalated_to_a_team_from_the_desk(forum, safety, ana, as_ben):
    comments = forum.post_many([RUDE] * 3)
    after = Tab(as_ben, DESK).press("Escalate", team=safety.pk)
    assert "Escalated 3 cases to the team Safety" in after.text
    assert Case.objects.get(pk=claim_next(ana)).comment in comments


def test_a_wave_does_not_carry_off_another_teams_case(forum, community, safety, as_ben):
    automate(community, "route:Safety", "Kids", channel=["kids"])
    theirs, _ = forum.post(RUDE, channel="kids"), forum.post(RUDE)
    Tab(as_ben, DESK).press("Keep")
    assert forum.queue() == [theirs]


def test_admins_are_shown_what_nobody_can_take(forum, safety, ana, as_ada):
    forum.post_many([THREAT, RUDE])
    assert "Nobody can take some" not in Tab(as_ada, LIST).text
    ana.avoided_categories = ["threat"]
    ana.save()
    stranded = Tab(as_ada, f"{LIST}?stranded=on").text
    assert "Nobody can take some" in stranded
    assert (THREAT in stranded, RUDE in stranded) == (True, False)


def test_a_deleted_teams_cases_go_to_the_admins(forum, community, safety, ana, ben, ada):
    with pytest.raises(Refused, match="Threats"):
        delete_team(safety)
    other, comment = add_team(community, "Legal", [ben.pk]), forum.post(RUDE)
    escalate(ana, comment.case_id, comment.version, "", other.pk)
    delete_team(other)
    assert [claim_next(one) for one in (ben, ada)] == [None, comment.case_id]


def test_a_team_is_made_and_changed_on_its_page_and_a_stale_tab_undoes_nothing(as_ada, ana, ben):
    Tab(as_ada, TEAMS).press("Save", name="Safety", members=[ana.pk])
    assert "has this name" in Tab(as_ada, TEAMS).press("Save", name="safety").text
    team = ana.community.teams.get()
    stale = Tab(as_ada, f"{TEAMS}{team.pk}/")
    Tab(as_ada, stale.url).press("Save", members=[ana.pk, ben.pk])
    stale.press("Save")
    assert team.memberships.count() == 2


def test_a_route_goes_through_a_policy_file_and_must_name_a_team(community, safety):
    text = write_policy(community)
    put_in_force(community, read_policy(text.replace("route:Safety", "route to safety"), community))
    assert write_policy(community) == text
    with pytest.raises(Refused, match="The teams: Safety"):
        read_policy(text.replace("route:Safety", "route:Legal"), community)


def test_language_and_channel_filter_the_list_and_the_desk(forum, as_ana):
    forum.reported(SPANISH, channel="Rutas")
    forum.post(RUDE, channel="Gear")
    for query in ("language=es", "channel=rutas", "everything=on&channel=Rutas"):
        for page in (LIST, DESK):
            text = Tab(as_ana, f"{page}?{query}").text
            assert (SPANISH in text, RUDE in text) == (True, False)


def test_a_read_only_member_sees_and_changes_nothing(forum, community, ana):
    reader = add_member(community, "ro", "read-only")
    comment, client = forum.post(RUDE, author="tom"), signed_in(reader)
    remove(ana, forum.reported())
    for page in ("", f"comments/{comment.pk}/", "history/", f"authors/{comment.author_id}/"):
        tab = Tab(client, DESK + page)
        assert not tab.html.select("main form[method=post] button")
    assert "Moderators" in Tab(client, f"{DESK}overview/").text
    assert fresh(comment).case.holder_id is None
    api = with_token(reader)
    assert api.post("/api/v1/queue/next", {"community": "forum"}).status_code == 403
    assert len(api.get("/api/v1/cases?community=forum").json()["results"]) == 1


def test_being_made_read_only_frees_ones_case(forum, ana, ben):
    forum.post(RUDE)
    held = claim_next(ana)
    change_role(ana, "read-only")
    assert claim_next(ben) == held


def test_admins_choose_whether_moderators_ban_for_good(forum, ana, ada, as_ada):
    author = forum.post(author="tom").author
    Tab(as_ada, "/c/forum/settings/members/").press("Leave that to admins")
    for days in (None, 3650):
        with pytest.raises(Refused, match="Only an admin"):
            sanction(fresh(ana), author, "ban", "Spam", days)
    assert sanction(fresh(ana), author, "mute", "Spam", 30).until
    assert sanction(fresh(ada), author, "ban", "Spam").until is None
