import pytest

from moderation.accounts.members import add_member, remove_member
from moderation.cases import claims
from moderation.cases.claims import claim_next
from moderation.models import Decision
from moderation.review.escalate import escalate
from tests.helpers import FINE, RUDE, THREAT, at_once, chatter, fresh, later, remove, with_token


def test_the_worst_case_comes_first(forum):
    mild, rude, threat = forum.reported(FINE), forum.post(RUDE), forum.post(THREAT)

    assert forum.queue() == [threat, rude, mild]


def test_a_mild_case_is_not_starved_and_a_threat_never_waits(forum):
    mild = forum.reported(FINE)

    with later(days=2):
        rude, threat = forum.post(RUDE), forum.post(THREAT)

    assert forum.queue() == [threat, mild, rude]


def test_a_report_of_a_threat_goes_first_whatever_the_score(forum):
    rude, comment = forum.post(RUDE), forum.post(FINE)

    forum.report(comment, reason="threat")

    assert forum.queue() == [comment, rude]


def test_asking_again_gives_the_case_that_is_already_held(forum, ana):
    forum.post(RUDE)
    held = claim_next(ana)
    forum.post(THREAT)

    assert claim_next(ana) == held


def test_a_claim_lapses_by_itself(forum, ana, ben):
    case = forum.post(RUDE).case_id
    claim_next(ana)

    assert claim_next(ben) is None
    with later(minutes=4):
        assert claim_next(ben) == case


def test_a_renewed_claim_lasts(forum, ana, ben):
    forum.post(RUDE)
    claim_next(ana)

    with later(minutes=2):
        claims.renew(ana)
    with later(minutes=4):
        assert claim_next(ben) is None


def test_a_skipped_case_goes_to_colleagues_and_comes_back(forum, ana, ben):
    case = forum.post(RUDE).case_id
    claim_next(ana)

    claims.skip(ana, forum.queue()[0].case)

    assert claim_next(ana) is None
    assert claim_next(ben) == case
    with later(hours=2):
        assert claim_next(ana) == case


def test_an_escalated_case_goes_to_admins_alone(forum, ana, ben, ada):
    comment = forum.post(RUDE)

    escalate(ana, claim_next(ana), comment.version, "Is this a joke?")

    assert claim_next(ben) is None
    assert claim_next(ada) == comment.case_id


def test_a_moderator_is_not_given_a_category_that_they_avoid(forum, ana):
    forum.post(THREAT)
    rude = forum.post(RUDE)
    ana.avoided_categories = ["threat"]

    assert claim_next(ana) == rude.case_id


def test_removing_a_member_frees_their_case_and_keeps_their_history(forum, ana, ben):
    decision = remove(ana, forum.post(THREAT))
    case = forum.post(RUDE).case_id
    claim_next(ana)

    remove_member(ana)

    assert claim_next(ben) == case
    assert fresh(decision).by.username == "ana"


@pytest.mark.django_db(transaction=True)
def test_eight_moderators_at_once_decide_each_case_once(forum, community):
    for comment in forum.post_many(chatter(60)):
        forum.report(comment)
    clients = [with_token(add_member(community, f"m{number}")) for number in range(8)]

    def work(client):
        statuses = []
        while case := client.post("/api/v1/queue/next", {"community": "forum"}).data:
            decision = {"verdict": "keep", "version": case["version"]}
            statuses.append(
                client.post(f"/api/v1/cases/{case['id']}/decision", decision).status_code
            )
        return statuses

    assert [status for each in at_once(work, clients) for status in each] == [201] * 60
    assert Decision.objects.values("case").distinct().count() == 60
