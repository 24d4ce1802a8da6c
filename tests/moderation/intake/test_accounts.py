import pytest

from moderation.connectors.connections import connect
from tests.helpers import FINE, automate, deliver, events, fresh, keep, remove, score_all, taught
from tests.tab import Tab

HATE = "kill_all_immigrants"


def write(platform, author, id="1"):
    platform.post("/api/v1/comments", {"id": id, "text": FINE, "author": author})
    score_all()


@pytest.mark.parametrize(
    "author",
    [
        HATE,
        {"id": "7", "name": "KillAllImmigrants"},
        {"id": "7", "name": "Tom", "bio": "Claim your free gift card now at gift-cards4u.xyz"},
    ],
)
def test_a_name_or_bio_opens_one_case_and_the_comments_none(forum, platform, as_ana, author):
    for id in "12":
        write(platform, author, id)
    (account,) = forum.queue()
    assert account.is_account
    assert "an account's name and bio" in Tab(as_ana, "/c/forum/").text


def test_a_plain_name_is_no_traffic(forum, platform, as_ana, as_ada):
    write(platform, {"id": "7", "name": "Ana García", "bio": "I ride on Sundays."})
    assert forum.queue() == []
    assert len(Tab(as_ana, "/c/forum/comments/?everything=on").html.select(".list-row")) == 1
    assert [event["comment"] for event in events(platform, accounts=True)] == ["1"]
    assert "Arrivals 1 " in Tab(as_ada, "/c/forum/overview/").text


def test_only_a_person_acts_on_an_account_and_it_teaches_nothing(forum, community, platform, ana):
    forum.set(remove_threshold=0.5)
    automate(community, ["remove", "mute:1d"], words=["immigrants"])
    write(platform, HATE)
    (account,) = forum.queue()
    assert (account.status, community.sanctions.count()) == ("visible", 0)
    remove(ana, account)
    assert taught(community) == {}


def test_the_platform_hears_of_a_decision_as_one_on_an_account(
    forum, community, platform, ana, endpoint, settings, client
):
    settings.PRIVATE_HOSTS = [endpoint.host]
    write(platform, HATE)
    connect(community, "webhook", endpoint.url)
    remove(ana, forum.queue()[0])
    deliver()
    (told,) = endpoint.bodies
    assert (told["type"], told["data"]["account"]) == ("account.removed", HATE)
    assert "Your name or bio" in client.get(told["data"]["statement_url"]).text
    assert [len(events(platform, accounts=asked)) for asked in (False, True)] == [1, 2]


def test_a_kept_name_that_changes_is_looked_at_again(forum, platform, ana):
    write(platform, {"id": "7", "name": HATE})
    keep(ana, forum.queue()[0])
    write(platform, {"id": "7", "name": HATE}, "2")
    assert forum.queue() == []
    write(platform, {"id": "7", "name": "I will kill all of you"}, "2")
    assert len(forum.queue()) == 1


def test_an_account_is_reported_once_and_erased_with_its_author(forum, platform):
    report = {"author": {"id": "7", "name": "Moderator Ana"}, "reporter": "rita", "reason": "other"}
    answers = [platform.post("/api/v1/reports", report) for _ in range(2)]
    assert [one.status_code for one in answers] == [201, 200]
    assert answers[0].json()["comment"]["account"] == "7"
    (account,) = forum.queue()
    platform.delete("/api/v1/authors/7")
    assert (forum.queue(), fresh(account).revision.text) == ([], "")


def test_a_report_names_a_comment_or_an_author(platform):
    answer = platform.post("/api/v1/reports", {"reporter": "rita", "reason": "other"})
    assert (answer.status_code, answer.json()["errors"][0]["field"]) == (400, "comment")
