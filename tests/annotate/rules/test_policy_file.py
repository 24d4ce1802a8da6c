import csv
import io

import pytest
from django.core.management import CommandError, call_command

from tests.helpers import FINE, RUDE, SPOILER, automate, fresh, remove

FILE = """\
[thresholds]
review = 0.4
hold = 0.9

[[rule]]
key = "spoilers"
title = "No spoilers"
text = "Do not give away a plot outside the spoiler threads."
breaks = ["The butler did it, in the last chapter."]
fine = ["I can't wait to see how it ends."]

[[automation]]
name = "Links from new accounts"
when = { has_link = true, account_age_below = "1d" }
then = "hold"

[[automation]]
name = "Ridge"
when = { words = ["ridg*"] }
then = ["remove:spoilers", "mute for 2h"]
"""


def run(*arguments):
    output = io.StringIO()
    call_command(*map(str, arguments), "--community", "forum", stdout=output)
    return output.getvalue()


@pytest.fixture
def policy(community, tmp_path):
    def with_file(verb, content, encoding="utf-8"):
        (tmp_path / "policy.toml").write_text(content, encoding)
        return run("policy", verb, tmp_path / "policy.toml")

    return with_file


def test_an_import_acts_and_its_export_imports_as_no_change(policy, forum, community):
    policy("import", FILE.replace("\n", "\r\n"), "utf-8-sig")
    assert (forum.post(FINE).decision.rule.key, fresh(community).hold_threshold) == (
        "spoilers",
        0.9,
    )
    exported, events = run("policy", "export"), community.events.count()

    policy("import", exported)

    assert (run("policy", "export"), community.events.count()) == (exported, events)
    assert (community.rules.count(), community.automations.count()) == (1, 2)


def test_an_empty_policy_exports_as_one_that_clears(policy, community):
    empty = run("policy", "export")
    policy("import", FILE)

    policy("import", empty)

    assert run("policy", "export") == empty


def test_a_part_that_the_file_leaves_out_stays(policy, community):
    policy("import", FILE)

    policy("import", '[[automation]]\nname = "A"\nwhen = { channel = "kids" }\nthen = "review"')

    assert [one.name for one in community.automations.filter(retired=False)] == ["A"]
    assert (community.rules.get().retired, fresh(community).review_threshold) == (False, 0.4)


def test_score_gives_a_column_for_each_rule_and_flags_as_the_policy_would(policy, tmp_path):
    policy("import", FILE)
    (tmp_path / "texts.csv").write_text(f'text\n{SPOILER}\n"{FINE}"\nHello\n')

    rows = list(csv.DictReader(io.StringIO(run("score", tmp_path / "texts.csv"))))

    assert list(rows[0])[-2:] == ["self_harm", "rule:spoilers"]
    assert float(rows[0]["rule:spoilers"]) > 0.5 > float(rows[2]["rule:spoilers"])
    assert [row["flagged"] for row in rows] == ["0", "1", "0"]


@pytest.mark.parametrize(
    ("old", "new", "said"),
    [
        ("hold = 0.9", "hold = 0.1", "line 3: hold"),
        ('key = "spoilers"', 'key = "no spoilers"', "line 6: key"),
        ('breaks = ["The', 'breaks = [3, "The', "line 9: breaks"),
        ("has_link", "has_links", "line 14: has_links: No such name. Use: has_link"),
        ("has_link = true", 'has_link = "maybe"', "line 14: has_link"),
        ('"1d"', '"soon"', "line 14: account_age_below"),
        ('"Ridge"', '"Links from new accounts"', "line 18: name"),
        ('["ridg*"] }', "[], has_link = true }", "line 19: words: This is empty"),
        ('["ridg*"]', '["."]', "line 19: words"),
        ('words = ["ridg*"]', 'pattern = ["pills"]', "line 19: pattern: Give one"),
        ("remove:spoilers", "remove:spam", "line 20: then: There is no rule"),
        ("mute for 2h", "mute", "line 20: then: Say how long"),
        ('then = "hold"', "then = hold", "line 15"),
    ],
)
def test_a_bad_file_is_refused_by_line_and_changes_nothing(policy, community, old, new, said):
    before = run("policy", "export")

    with pytest.raises(CommandError, match=said):
        policy("import", FILE.replace(old, new))

    assert run("policy", "export") == before


def test_a_file_cannot_take_a_rule_from_under_an_automation(policy):
    policy("import", FILE)

    with pytest.raises(CommandError, match="“Ridge” needs the rule spoilers"):
        policy("import", "rule = []")


def test_try_says_what_it_would_have_done_and_changes_nothing(policy, forum, community, ana):
    automate(community, "review", words=["nothing"])
    remove(ana, forum.post_many([FINE, RUDE, SPOILER])[0])
    before = run("policy", "export")

    said = policy("try", FILE)

    assert "Removed: 1 (the policy in force: 0)" in said
    assert "“Ridge”: 1 matched; moderators removed 1 and kept 0" in said
    assert "Rule spoilers: 1 matched" in said
    assert (run("policy", "export"), community.learned_rules.count()) == (before, 0)
