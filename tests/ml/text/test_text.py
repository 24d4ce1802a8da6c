import pytest
from hypothesis import given
from hypothesis import strategies as st

from ml.text.contacts import hosts
from ml.text.disguises import clean
from ml.text.duplicates import alike, difference, fingerprints, wording
from ml.text.phrases import Phrases


@pytest.mark.parametrize("text", ["привет, как дела?", "καλημέρα κόσμε", "1st of 10k in 2026"])
def test_other_scripts_and_numbers_are_not_mangled(text):
    assert clean(text) == text


def test_emoji_are_read_as_their_names():
    assert clean("you🖕") == "you middle finger"


@pytest.mark.parametrize(
    ("phrase", "text", "found"),
    [
        ("ass", "What an ASS!", True),
        ("ass", "what an a s s", True),
        ("ass", "assécher", False),
        ("ass", "classic", False),
        ("ano", "un año", False),
        ("home address", "his home\naddress", True),
        ("дурак", "Ты ДУРАК.", True),
        ("дурак", "дураки", False),
        ("笨蛋", "你是笨蛋吗", True),
        ("a.c", "abc", False),
        *(
            ("word", f"a {one}!", True)
            for one in ("_word_", "w_o_r_d", "wooord", "wórd", "w**or**d")
        ),
        *(("free money", f"free{gap}money", True) for gap in ("-", "&nbsp;", "\xa0", " **", "* *")),
        ("free money", "[free](https://example.org) money", True),
        ("asshole", "aaasssshooole", True),
        ("god", "good", False),
        ("scam*", "SCAMMERS", True),
        ("scam*", "descamps", False),
        ("c++", "I like C++.", True),
        ("c++", "plan c", False),
        (".", "Hello.", False),
    ],
)
def test_a_phrase_matches_whole_words_in_any_script(phrase, text, found):
    assert Phrases([phrase]).found_in(text) == ({phrase} if found else set())


@pytest.mark.parametrize(
    ("text", "links"),
    [
        ("Yes...you, or Count[T](source), see readme.md at the end.it was", []),
        (
            "at spam.xyz, [x](https://A.Example.org/b) or **www.shop.sh**",
            ["spam.xyz", "a.example.org", "www.shop.sh"],
        ),
        ("https://good.com@evil.example/x and t.me/join", ["evil.example", "t.me"]),
    ],
)
def test_a_link_is_told_from_what_only_looks_like_one(text, links):
    assert [host for host, is_sure in hosts(text).items() if is_sure] == links


@given(st.text(), st.from_regex(r"[a-z]{3,8}", fullmatch=True))
def test_a_listed_word_is_found_after_any_text(before, word):
    assert Phrases([word]).found_in(f"{before} and so {word}") == {word}


SPAM = "cheap watches for every rider at the best shop in town today".split()  # noqa: SIM905


@given(st.integers(0, len(SPAM) - 1), st.text("abcdefgh", min_size=1, max_size=12))
def test_a_copy_with_one_word_changed_is_found(position, word):
    first, copy = tuple(SPAM), (*SPAM[:position], word, *SPAM[position + 1 :])

    assert alike(first, copy)
    assert set(fingerprints(first)) & set(fingerprints(copy))


@pytest.mark.parametrize(
    ("other", "doubtful"),
    [
        ("TOM says that Ann is a liar!!", False),
        ("tom says that ann is not a liar", True),
        ("tom says that ann isn't a liar", True),
        ("ann says that tom is a liar", True),
    ],
)
def test_a_change_that_may_turn_the_meaning_is_told_apart(other, doubtful):
    change = difference(wording("tom says that ann is a liar"), wording(other))

    assert change.may_change_meaning is doubtful
