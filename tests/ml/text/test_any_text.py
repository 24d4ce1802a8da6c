from hypothesis import given
from hypothesis import strategies as st

from ml.text.disguises import clean, words
from ml.text.unicode import normalised

PIECES = [*"a1@ .*\n\u0301\u200b\u200d\ufe0f\ufdfa\u3300ﬃİßа😀🇩", "http://", "&amp;"]
TEXTS = st.lists(st.sampled_from(PIECES) | st.characters(codec="utf-8"), max_size=60).map("".join)


@given(TEXTS)
def test_any_text_is_cleaned_and_its_words_lie_within_it(text):
    assert "\u200b" not in clean(text)
    assert len(normalised(text)) <= 6 * len(text)
    assert all(0 <= start < end <= len(text) for (start, end), _ in words(text))
