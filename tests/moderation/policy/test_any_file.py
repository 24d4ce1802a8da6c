from contextlib import suppress

import tomlkit
from hypothesis import given
from hypothesis import strategies as st

from moderation.policy.file import read_policy, write_policy
from moderation.record.errors import Refused

KEYS = """
    thresholds review hold removal_cap rule key title text breaks fine threshold automation name
    when then trial words pattern domains channel language account_age_below comments_at_least
    strikes_at_least score_at_least category_at_least rule_at_least reported_for spam
""".split()  # noqa: SIM905
PLAIN = st.sampled_from(
    [*KEYS, "", "(", "\0", "3 in 9999999999999d", "mute:", "route:", "remove:x"]
)
VALUES = st.recursive(
    PLAIN | st.booleans() | st.integers(-(2**63), 2**63 - 1) | st.floats() | st.dates(),
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(PLAIN, inner, max_size=2),
    max_leaves=4,
)
TABLES = st.dictionaries(st.sampled_from(KEYS), VALUES, max_size=2)
FILES = st.one_of(
    TABLES,
    TABLES.map(lambda table: {"thresholds": table}),
    TABLES.map(lambda table: {"rule": [{"title": "A"} | table]}),
    TABLES.map(lambda table: {"automation": [{"name": "A", "when": {"words": ["a"]}} | table]}),
    TABLES.map(lambda table: {"automation": [{"name": "A", "when": table, "then": "hold"}]}),
)


@given(FILES)
def test_any_policy_file_is_read_or_refused_and_reading_changes_nothing(community, file):
    before = write_policy(community)

    with suppress(Refused):
        read_policy(tomlkit.dumps(file), community)

    assert write_policy(community) == before
