import pytest

from annotate.rules.learn import examples_of, learn_rules
from annotate.rules.rounds import next_round
from moderation.policy.rules import add_rule, change_rule
from moderation.privacy.erase import erase_author
from moderation.scoring.live_model import live_model
from tests.helpers import CLEARED, FINE, RUDE, automate, chatter, keep, remove
from tests.tab import Tab

RULES = "/c/forum/settings/rules/"
WORDING = {
    "title": "No medical advice",
    "text": "Do not diagnose anyone, or recommend a medicine or a treatment.",
    "breaks": """Take two ibuprofen every four hours and the swelling will go.
That is an infection, you need antibiotics.
Stop taking your tablets, they cause the headaches.
Sounds like tendonitis. Ice it and get a steroid injection.
Double your dose of antihistamine before a ride.""",
    "fine": "Get well soon!\nI was in hospital last week.",
}
ADVICE = "You should take aspirin twice a day and some antibiotics for that rash."


@pytest.fixture
def written(forum, as_ada):
    forum.post_many([ADVICE, FINE, *chatter(25)], author="tom")
    return Tab(as_ada, RULES).press("Save rule", **WORDING)


def test_a_new_rule_at_once_shows_what_seems_to_break_it(written):
    rows = written.html.select(".tick")

    assert (len(rows), ADVICE in rows[0].text) == (20, True)
    assert rows[0].select_one("[name=ticked]").has_attr("checked")


def test_it_opens_cases_only_once_it_is_on_and_the_desk_marks_its_key(
    written, forum, as_ana, platform
):
    assert not forum.post(f"{ADVICE} Really.").open_case

    written.press("Save", opens_cases="on")
    comment = forum.post(ADVICE)

    assert (forum.queue(), comment.case.cause, forum.post(FINE).case) == ([comment], "rule", None)
    desk = Tab(as_ana, "/c/forum/")
    assert "Seems to break rule 1, No medical advice" in desk.text
    assert desk.html.select_one("[name=rule]")["class"] == ["remove"]
    answer = platform.get(f"/api/v1/comments/{comment.external_id}").json()
    assert answer["rules"]["medical-advice"] > 0.5


def test_a_round_teaches_it_and_can_be_undone(written, community):
    rule = community.rules.get()

    after = written.press("Learn from these")
    assert (examples_of(rule)[ADVICE], len(examples_of(rule))) == (True, 27)
    assert ADVICE not in after.text

    assert ADVICE in after.press("Undo my last round").text


def test_only_removals_that_cite_it_teach_it_through_any_rewording(written, forum, community, ana):
    rule, other = community.rules.get(), add_rule(community, "Be kind")
    before = community.learned_rules.get().head
    remove(ana, forum.post("Rub turmeric on it"), rule=rule)
    remove(ana, forum.post(RUDE), rule=other)
    keep(ana, forum.post(FINE))

    reworded = change_rule(rule, title="No doctoring")
    learn_rules()

    assert (reworded.key, reworded.number) == ("medical-advice", 1)
    assert examples_of(reworded).keys() - {*rule.breaks, *rule.fine} == {"Rub turmeric on it"}
    assert community.learned_rules.get().head != before


def test_the_exit_does_not_clear_a_long_calm_violation(written, community):
    calm = (
        "For that sort of swelling the usual treatment is a course of antibiotics, along with "
        "anti-inflammatory medication. I would take the tablets twice daily after meals, and "
        "increase the dose if the infection and the fever have not improved by the weekend."
    )

    broken, cleared = live_model(community).cascade.score([calm, CLEARED])

    assert (broken.rules["medical-advice"] > 0.5, list(cleared.stages)) == (True, ["tiered"])


def test_a_rules_chance_does_not_depend_on_its_batch(written, community):
    cascade = live_model(community).cascade

    assert cascade.score([ADVICE])[0].rules == cascade.score([FINE, ADVICE, *chatter(9)])[1].rules


def test_an_automation_can_go_by_a_rule(written, forum, community):
    automate(community, "remove:medical-advice", rule_at_least={"medical-advice": 0.5})

    assert [one.status for one in forum.post_many([ADVICE, FINE])] == ["removed", "visible"]


def test_it_forgets_what_an_erased_person_wrote(written, community):
    written.press("Learn from these")

    erase_author(community, "tom")

    assert ADVICE not in examples_of(community.rules.get())
    assert next_round(community.rules.get()).shown == []


def test_a_second_round_on_the_same_comments_is_told_what_stands(written):
    written.press("Learn from these")

    assert "had been said already" in written.press("Learn from these", ticked=[]).text
