import subprocess
import sys
from unittest.mock import patch

import pytest
from hypothesis import given
from hypothesis import strategies as st

from ml.scores import THRESHOLD
from ml.serving.bert import Bert
from ml.serving.highlights import highlights
from ml.text.passages import LENGTH, passages
from tests.helpers import CLEARED, FINE, RUDE, THREAT, chatter

CALM = [
    FINE,
    "The library opens at nine on weekdays, and the reading room is on the second floor.",
    "I replaced the chain last spring and it has been quiet ever since, so I recommend it.",
    "Could someone add a source for the second paragraph? The figures look out of date to me.",
]


def score(model, text):
    return model.score([text])[0].score


def test_plainly_fine_text_is_cleared_early_unless_the_run_is_thorough(model):
    assert list(model.score([CLEARED])[0].stages) == ["tiered"]
    assert list(model.score([CLEARED], thorough=True)[0].stages) == ["tiered", "bert"]


@pytest.mark.parametrize(
    ("text", "category"),
    [(RUDE, "insult"), (THREAT, "threat"), ("All immigrants are vermin.", "identity_hate")],
)
def test_a_category_explains_the_score(model, text, category):
    result = model.score([text])[0]

    assert result.score >= THRESHOLD
    assert result.categories[category] >= 0.5


@given(others=st.lists(st.text(max_size=500), max_size=5), text=st.sampled_from([RUDE, FINE, "gg"]))
def test_a_score_does_not_depend_on_its_batch(model, others, text):
    assert model.score([*others, text, *others])[len(others)] == model.score([text])[0]


def test_a_score_is_the_same_in_a_batch_that_is_spread_over_threads(model):
    texts = [*chatter(70), RUDE]

    assert model.score(texts) == [model.score([text])[0] for text in texts]


@pytest.mark.parametrize("place", [0, 500, 1000])
def test_abuse_is_found_anywhere_in_a_very_long_comment(model, place):
    lines = CALM * 250
    lines.insert(place, RUDE)

    assert score(model, "\n".join(lines)) >= THRESHOLD


@pytest.mark.parametrize("text", [THREAT, "Shut up, you worthless moron."])
def test_calm_sentences_do_not_hide_a_short_attack_unless_it_is_quoted(model, text):
    assert score(model, "\n".join([*CALM * 20, text])) >= THRESHOLD
    assert (
        score(model, "\n".join([*CALM, f"> {text}", "Please do not talk like that."])) < THRESHOLD
    )


def test_length_alone_does_not_raise_the_score(model):
    assert score(model, " ".join(CALM * 250)) <= max(score(model, text) for text in CALM)


@given(st.lists(st.sampled_from(["word", "end.", "\n", "x" * 500]), max_size=300))
def test_passages_cover_the_whole_text(pieces):
    words = [f"{piece} {chr(0x4E00 + i)}" for i, piece in enumerate(pieces)]

    found = passages(" ".join(words))

    assert max(map(len, found)) <= LENGTH
    assert len({c for passage in found for c in passage if not c.isascii()}) >= len(words)


@pytest.mark.parametrize(
    "disguised",
    [
        "іdіоt",
        "id\u200bi\u200dot",
        "i d i o t",
        "i.d.i.o.t",
        "1d10t",
        "ｉｄｉｏｔ",
        "𝐢𝐝𝐢𝐨𝐭",
        "ídíöt",
    ],
)
def test_disguised_abuse_scores_as_the_plain_text_does(model, disguised):
    plain = score(model, "You are such an idiot")

    assert score(model, f"You are such an {disguised}") == pytest.approx(plain, abs=0.05)


@pytest.mark.parametrize(
    "text",
    [
        "As a gay man, I found this club very welcoming.",
        "I'm a Muslim woman and I cycle to work every day.",
        "My neighbour is Jewish and bakes the best bread.",
        "I'm such an idiot, I left my keys at home again.",
        "The documentary is about how thousands were killed in the war.",
        "My brother died by suicide last year and I miss him.",
    ],
)
def test_who_someone_is_or_a_grim_subject_is_not_flagged(model, text):
    assert score(model, text) < THRESHOLD


@given(st.text(st.characters(), max_size=50) | st.sampled_from(["", "si no", "да нет"]))
def test_any_text_is_scored_and_its_highlights_lie_within_it(model, text):
    assert 0 <= score(model, text) <= 1
    assert all(0 <= start < end <= len(text) for start, end in highlights(model, text))


@pytest.mark.parametrize("word", ["idiot", "1d10t", "i d i o t"])
def test_a_highlight_is_on_the_word_as_it_was_written(model, word):
    text = f"👨‍👩‍👧 🚲 Well said, {word}!"

    assert [text[start:end] for start, end in highlights(model, text)] == [word]


def test_serving_does_not_import_torch():
    program = (
        "import sys; from ml.serving.files import base_model;"
        "print(base_model().score(['hi'])[0].stages.keys(), 'torch' in sys.modules)"
    )

    printed = subprocess.check_output([sys.executable, "-c", program], text=True)

    assert printed == "dict_keys(['tiered', 'bert']) False\n"


def test_links_cost_no_more_tokens_than_prose_and_hide_no_abuse(model):
    links = " ".join(f"a{n}.com" for n in range(9000))

    with patch.object(Bert, "predict", autospec=True, side_effect=Bert.predict) as predict:
        (result,) = model.score([f"{links}\n{THREAT}"])

    read = [passage for call in predict.call_args_list for passage in call.args[1]]
    assert sum(model.bert.token_counts(read)) < 23_000
    assert result.categories["threat"] > THRESHOLD
