from datetime import timedelta

import pytest
from django.utils import timezone

from moderation.appeals.file import file_appeal
from moderation.authors.marks import mark_author
from moderation.models import Hit, Label, Sanction, ScoringJob
from moderation.policy.automations import listed
from moderation.policy.rules import add_rule, change_rule
from moderation.record.scoring_jobs import ask_for_scores
from moderation.review.undo import undo
from tests.helpers import (
    AT_RISK,
    FINE,
    RUDE,
    SPANISH,
    THREAT,
    automate,
    chatter,
    events,
    fresh,
    keep,
    later,
    remove,
    score_all,
    with_token,
)
from tests.tab import Tab

SETTINGS = "/c/forum/settings/automations/"
LINK = "The map is at https://maps.example.org/ridge"


def hours_old(hours):
    return {"id": "tom", "created": (timezone.now() - timedelta(hours=hours)).isoformat()}


@pytest.mark.parametrize(
    ("when", "matching", "others"),
    [
        ({"words": ["rid*"]}, {}, [{"text": "A bridge"}]),
        ({"pattern": r"route \w+,"}, {"text": "ROUTE nine, then"}, [{"text": "route, then"}]),
        ({"has_link": True}, {"text": LINK}, [{"text": "Yes...you, Count[T](source)"}]),
        ({"domains": ["example.org"]}, {"text": LINK}, [{"text": "https://notexample.org"}]),
        (
            {"domains_other_than": ["a.com"]},
            {"text": f"www.a.com {LINK}"},
            [{"text": "b.a.com"}, {}],
        ),
        ({"has_attachment": True}, {"attachments": [{"url": "https://a.com/1.png"}]}, [{}]),
        ({"has_attachment": False}, {"attachments": []}, [{}]),
        ({"channel": ["kids"]}, {"channel": "#Kids"}, [{"channel": "general"}, {}]),
        ({"language": ["es"]}, {"text": SPANISH}, [{}]),
        ({"mentions_at_least": 2}, {"mentions": ["a", "b"]}, [{"mentions": ["a", "a"]}, {}]),
        (
            {"account_age_below": "1d"},
            {"author": hours_old(23)},
            [{"author": hours_old(25)}, {"author": "eve"}],
        ),
        ({"posts_below": 3}, {"author": {"id": "tom", "posts": 0}}, [{"author": "tom"}]),
        ({"trusted": False}, {"author": "tom"}, [{}]),
        ({"score_at_least": 0.4}, {"text": RUDE}, [{}]),
        ({"category_at_least": {"threat": 0.5}}, {"text": THREAT}, [{"text": RUDE}]),
        ({"has_link": True, "channel": ["a"]}, {"text": LINK, "channel": "a"}, [{"text": LINK}]),
    ],
    ids=lambda value: "+".join(value) if isinstance(value, dict) else "",
)
def test_a_condition_matches_what_it_says_and_nothing_unknown(
    community, platform, when, matching, others
):
    automate(community, "hold", **when)

    statuses = [
        platform.post("/api/v1/comments?wait=true", {"id": f"c{n}", "text": FINE} | sent).json()[
            "status"
        ]
        for n, sent in enumerate([matching, *others])
    ]

    assert statuses == ["held", *["visible"] * len(others)]


def test_a_removal_cites_its_rule_says_what_acted_and_can_be_appealed(
    forum, community, as_ana, client, platform, ana
):
    add_rule(community, "No spam")
    automate(community, "remove:spam", "Pills", words=["cheap pills", "casino"])

    comment = forum.post("Get CHEAP-pills here", author="tom")

    assert (comment.status, comment.decision.rule.key, Label.objects.count()) == (
        "removed",
        "spam",
        0,
    )
    statement = client.get(events(platform)[-1]["statement_url"]).text
    for page in statement, as_ana.get("/c/forum/history/").text:
        assert ("Pills" in page, "“cheap pills”" in page, "casino" in page) == (True, True, False)
    assert "by an automation" in statement
    file_appeal(community, comment.decision, "It was a joke")
    keep(ana, comment)
    assert (fresh(comment).status, listed(community)[0].overruled) == ("visible", 1)


def test_the_desk_and_the_api_say_which_automation_acted_and_on_what(forum, community, as_ana, ana):
    forum.post(RUDE)
    automate(community, ["review", "urgent"], "Ridge", words=["ridge"])
    comment = forum.post(FINE)
    forum.report(comment)

    case = with_token(ana).post("/api/v1/queue/next", {"community": "forum"}).json()

    assert (case["urgent"], case["automations"]) == (
        True,
        [{"name": "Ridge", "on": "has the words “ridge”"}],
    )
    assert "Automation “Ridge”: it has the words “ridge”" in Tab(as_ana, "/c/forum/").text


def test_removals_keep_to_the_cap(forum, community):
    forum.set(removal_cap=1)
    automate(community, "remove", words=["ridge"])

    first, second = forum.post_many([FINE] * 2)

    assert (first.status, second.status, second.open_case.cause) == (
        "removed",
        "held",
        "automation",
    )


@pytest.mark.parametrize("then", [["remove", "mute:1h"], ["hold", "warn"], ["leave_alone"]])
def test_a_person_at_risk_is_not_hidden_sanctioned_or_left_alone(forum, community, then):
    automate(community, then, words=["tonight"])

    comment = forum.post(AT_RISK, author="tom")

    assert (comment.status, comment.open_case.cause, Sanction.objects.count()) == (
        "visible",
        "self_harm",
        0,
    )


def test_leave_alone_outranks_the_rest_but_not_a_report(forum, community):
    forum.set(remove_threshold=0.5)
    automate(community, "remove", "Idiots", words=["idiot"])
    automate(community, "leave_alone", channel=["staff"])

    comment = forum.post(RUDE, channel="staff")
    assert (comment.status, forum.queue()) == ("visible", [])

    forum.report(comment)
    assert forum.queue() == [comment]


def test_a_trial_only_counts(forum, community):
    automate(community, ["remove", "warn"], trial=True, words=["ridge"])

    comment = forum.post(FINE, author="tom")

    assert (comment.status, forum.queue(), Sanction.objects.count()) == ("visible", [], 0)
    assert listed(community)[0].hits == 1


def test_it_applies_to_edits_and_not_to_earlier_comments_or_a_persons_keep(forum, community, ana):
    earlier, kept = forum.post(FINE), forum.post(f"{FINE} Really.")
    keep(ana, kept)
    automate(community, "remove", words=["ridge"])

    ask_for_scores(community, [earlier.current_id], ScoringJob.Priority.AGAIN)
    score_all()

    assert (fresh(earlier).status, forum.queue(), Hit.objects.count()) == ("visible", [], 0)
    assert forum.edit(forum.edit(kept, "Hello"), f"{FINE} Really.").status == "visible"
    assert forum.edit(earlier, "On the ridge").status == "removed"


def test_a_flood_is_held_and_its_author_muted_once(forum, community, platform):
    automate(community, ["hold", "mute:10m"], comments_at_least="3 in 1m")

    flood = forum.post_many(chatter(5), author="tom")

    assert [comment.status for comment in flood] == ["visible"] * 2 + ["held"] * 3
    mute = Sanction.objects.get()
    assert mute.until - mute.created_at == timedelta(minutes=10)
    assert [one["sanction"] for one in events(platform, sanctions=True) if "sanction" in one] == [
        "mute"
    ]
    with later(minutes=2):
        assert forum.post(FINE, author="tom").status == "visible"


def test_three_reports_hide_a_comment_unless_a_person_has_kept_it(forum, community, ana):
    automate(community, "hold", reports_at_least=3)
    comment, kept = forum.post_many(chatter(2))
    keep(ana, kept)

    statuses = []
    for reporter in "aabc":
        for one in comment, kept:
            forum.report(one, reporter)
        statuses.append(fresh(comment).status)

    assert (statuses, fresh(kept).status) == (["visible"] * 3 + ["held"], "visible")


def test_the_third_strike_mutes_and_its_undo_lifts_the_mute(
    forum, community, ana, client, platform
):
    automate(community, "mute:1d", "Three strikes", strikes_at_least="3 in 30d")
    first, second, third, overturned = forum.post_many(chatter(4), author="tom")
    for comment in overturned, first:
        remove(ana, comment)
    keep(ana, overturned)
    remove(ana, second)
    assert not Sanction.objects.exists()

    decision = remove(ana, third)
    statement = client.get(events(platform, sanctions=True)[-1]["statement_url"]).text
    assert ("Three strikes" in statement, "3 strikes in 30 days" in statement) == (True, True)
    undo(ana, decision.batch)
    assert not Sanction.objects.get().stands

    remove(ana, third)
    assert Sanction.objects.latest("pk").stands


def test_the_same_strikes_do_not_mute_again_but_a_new_one_does(forum, community):
    automate(community, "remove", "Pills", words=["pills"])
    automate(community, "mute:10m", strikes_at_least="2 in 30d")
    forum.post_many(chatter(2, "pills"), author="tom")

    with later(hours=2):
        Sanction.objects.update(has_ended=True)
        forum.post(FINE, author="tom")
        assert Sanction.objects.count() == 1
        forum.post("More pills", author="tom")

    assert Sanction.objects.count() == 2


def test_trust_is_a_condition(forum, community, ana):
    automate(community, "hold", has_link=True, trusted=False)
    mark_author(ana, forum.post(author="tom").author, "trusted")

    assert [forum.post(LINK, author=name).status for name in ("tom", "eve")] == ["visible", "held"]


@pytest.mark.parametrize(
    ("typed", "said"),
    [
        ({"words": "."}, "nearly everything"),
        ({"words": "a*"}, "nearly everything"),
        ({"words": "sc*m"}, "can only end a word"),
        ({"words": ""}, "Say when"),
        ({"words": "spam", "uses_channel": ""}, "Fill this in"),
        ({"words": "", "pattern": "(a"}, "RE2 cannot read"),
        ({"words": "", "pattern": "x*"}, "nearly everything"),
        ({"words": "", "domains": "not a domain"}, "is not a domain"),
        ({"words": "spam", "action": ""}, "Say what it should do"),
        ({"words": "spam", "action": "leave_alone", "sanction": "warn"}, "do not go together"),
    ],
)
def test_what_could_not_be_meant_is_refused(community, as_ada, typed, said):
    assert said in Tab(as_ada, f"{SETTINGS}new/?from=words").press("Save", **typed).text
    assert not community.automations.exists()


def test_a_pasted_list_is_a_list_and_is_tried_before_it_is_saved(forum, community, as_ada, ana):
    remove(ana, forum.post("What a scammer"))
    forum.post(FINE)
    typed = {"words": "scam*, free nitro\r\ncasino,", "action": "hold"}

    tried = as_ada.post(f"{SETTINGS}try/", typed).text
    assert ("matches 1 of your newest 2" in tried, "removed 1 of those" in tried) == (True, True)
    assert not community.automations.exists()

    Tab(as_ada, f"{SETTINGS}new/?from=words").press("Save", **typed)
    assert community.automations.get().when == {"words": ["scam*", "free nitro", "casino"]}


def test_saving_the_form_unchanged_keeps_every_value_and_a_stale_one_is_refused(community, as_ada):
    add_rule(community, "No spam")
    when = {
        "has_link": False,
        "language": ["es"],
        "account_age_below": "36h",
        "strikes_at_least": "2 in 7d",
        "rule_at_least": {"spam": 0.7},
    }
    first = automate(community, ["remove:spam", "mute:5m"], **when)
    page, stale = (Tab(as_ada, f"{SETTINGS}{first.pk}/") for _ in range(2))

    page.press("Save")

    second = community.automations.get(retired=False)
    assert (second.when, second.then) == (when, first.then)
    assert "changed or deleted" in stale.press("Save", name="Other").text
    assert "needs this rule" in Tab(as_ada, "/c/forum/settings/rules/").press("Delete").text


def test_a_comma_in_a_number_or_in_quotes_parts_nothing(community, as_ada):
    Tab(as_ada, f"{SETTINGS}new/?from=words").press("Save", words='win 10,000, "hello, friend"')
    Tab(as_ada, f"{SETTINGS}{community.automations.get().pk}/").press("Save")

    assert community.automations.get(retired=False).when["words"] == ["win 10,000", "hello, friend"]


def test_the_removal_of_someone_at_risk_is_no_strike(forum, community, ana, ben):
    automate(community, "mute:1d", strikes_at_least="2 in 30d")
    at_risk = forum.post(AT_RISK, author="tom")
    keep(ana, at_risk)

    for comment in at_risk, forum.post(FINE, author="tom"):
        remove(ben, comment)

    assert not Sanction.objects.exists()


def test_a_mute_outlasts_an_edit_and_a_keep_that_is_undone(forum, community, ana, client, platform):
    automate(community, "mute:7d", "Two strikes", strikes_at_least="2 in 1h")
    first, second = forum.post_many(chatter(2), author="tom")
    for comment in first, second:
        remove(ana, comment)
    assert "Two strikes" not in client.get(events(platform)[-1]["statement_url"]).text

    undo(ana, keep(ana, first).batch)
    with later(hours=2):
        keep(ana, forum.edit(second, "Sorry"))

        assert Sanction.objects.latest("pk").stands


def test_a_mute_falls_with_the_removal_that_it_came_with(forum, community, ana):
    automate(community, ["remove", "mute:7d"], words=["ridge"])

    keep(ana, forum.post(FINE, author="tom"))

    assert not Sanction.objects.get().stands


def test_one_comment_draws_one_sanction(forum, community):
    automate(community, "warn", reports_at_least=1)
    comment = forum.post(FINE, author="tom")

    for hours, reporter in enumerate("abc"):
        with later(hours=2 * hours):
            forum.report(comment, reporter)

    assert Sanction.objects.count() == 1


def test_a_stale_page_does_not_say_that_it_deleted_a_rule(community, as_ada):
    rule = add_rule(community, "Be kind")
    page = Tab(as_ada, "/c/forum/settings/rules/")
    change_rule(rule, title="Be civil")

    assert "changed or deleted" in page.press("Delete").text
