from moderation.intake.incoming import Details
from moderation.models import Wording
from moderation.privacy.erase import erase_author
from moderation.review.undo import undo
from tests.helpers import AT_RISK, fresh, keep, later, remove, score_all, with_token
from tests.tab import Tab

PLUG = "My cousin has a spare saddle for 40 pounds, if that helps anyone here."


def test_a_copy_of_what_a_person_removed_opens_a_case_however_late(forum, elsewhere, ana):
    first = forum.post(PLUG)
    assert not first.open_case
    remove(ana, first)

    with later(days=30):
        copies = forum.post_many(
            [PLUG, PLUG.upper(), PLUG.replace("40", "35").replace("cousin", "aunt")]
        )

    assert [(one.status, one.open_case.cause) for one in copies] == [("visible", "copy")] * 3
    assert not elsewhere.post(PLUG).open_case
    assert not forum.post(PLUG.replace("has a", "has no")).open_case


def test_copies_that_are_up_already_get_cases_too(forum, ana):
    first, *others = forum.post_many([PLUG] * 4)

    remove(ana, first)
    score_all()

    assert forum.queue() == others


def test_a_keep_or_an_undo_ends_that(forum, ana):
    undo(ana, remove(ana, forum.post("first!")).batch)
    assert not forum.post("first!").open_case

    remove(ana, forum.post("first!"))
    keep(ana, forum.post("first!"))

    assert not forum.post("first!").open_case


def test_a_moderator_can_have_exact_copies_removed_and_an_undo_restores_them(forum, as_ana):
    forum.reported(PLUG)
    after = Tab(as_ana, "/c/forum/").press("Remove", removes_copies="on")
    assert "copies will be removed" in after.text

    exact, near = forum.post_many([PLUG.upper(), PLUG.replace("40", "35")])
    assert (exact.status, exact.decision.by, near.status) == ("removed", None, "visible")
    assert "a copy of a comment" in as_ana.get("/c/forum/history/").text

    after.press("Undo")
    score_all()

    assert (fresh(exact).status, forum.post(PLUG).status) == ("visible", "visible")


def test_removing_copies_keeps_to_the_cap_and_outlasts_other_removals(forum, ana):
    forum.set(removal_cap=2)
    forum.reported(PLUG)
    api = with_token(ana)
    case = api.post("/api/v1/queue/next", {"community": "forum"}).json()
    sent = {"verdict": "remove", "version": case["version"], "remove_copies": True}
    api.post(f"/api/v1/cases/{case['id']}/decision", sent)

    remove(ana, forum.post(PLUG))

    assert [one.status for one in forum.post_many([PLUG] * 2)] == ["removed", "held"]


def test_a_person_at_risk_is_not_removed_as_a_copy(forum, ana):
    remove(ana, forum.post(AT_RISK), removes_copies=True)

    assert forum.post(AT_RISK).status == "visible"


def test_an_erasure_takes_the_wording_too(forum, community, ana):
    remove(ana, forum.post(PLUG, author="tom"))

    erase_author(community, "tom")

    assert not Wording.objects.exists()


def test_another_picture_is_no_exact_copy(forum, ana):
    def with_picture(name):
        return forum.post("look", details=Details(attachments=[{"url": f"https://a.test/{name}"}]))

    remove(ana, with_picture("bad"), removes_copies=True)

    assert [with_picture(name).status for name in ("bad", "cat")] == ["removed", "visible"]


def test_copies_come_back_and_lose_their_cases_when_the_original_does(forum, ana, ben):
    original = forum.post(PLUG)
    remove(ana, original, removes_copies=True)
    exact, _ = forum.post_many([PLUG, PLUG.replace("40", "35")])

    keep(ben, original)
    score_all()

    assert (fresh(exact).status, forum.queue()) == ("visible", [])
