import pytest
from hypothesis import given
from hypothesis import strategies as st

from ml.text.languages import detect
from tests.helpers import FINE, RUDE, SPANISH


@pytest.mark.parametrize(
    ("text", "language"),
    [
        (FINE, "en"),
        (SPANISH, "es"),
        ("Большое спасибо за описание маршрута", "ru"),
        ("gg wp", None),
        ("уоu аrе а stupid іdіоt аnd еvеrуоnе hеrе hаtеs уоu", "en"),
    ],
)
def test_a_language_is_named_only_when_it_can_be_told(text, language):
    assert detect(text) == language


@given(st.text())
def test_no_text_breaks_the_detector(text):
    assert detect(text) is None or 2 <= len(detect(text)) <= 3


def test_the_api_says_which_comments_were_not_checked(platform):
    sent = [{"id": text, "text": text} for text in (SPANISH, FINE, "gg wp")]

    answers = platform.post("/api/v1/comments?wait=true", sent).json()
    scored = platform.post("/api/v1/score", {"texts": [SPANISH]}).json()["results"]

    assert [(one["language"], one["checked"]) for one in answers + scored] == [
        ("es", False),
        ("en", True),
        (None, True),
        ("es", False),
    ]
    assert all(one["score"] is not None for one in answers)


def test_the_desk_and_the_overview_do_not_pass_it_off_as_fine(forum, as_ada):
    forum.reported(SPANISH)
    forum.post_many([FINE] * 3)

    desk, overview = as_ada.get("/c/forum/").text, as_ada.get("/c/forum/overview/").text

    assert "this looks like Spanish" in desk
    assert "Looks fine" not in desk
    assert "25.0%" in overview
    assert "Spanish (1)" in overview


def test_a_community_can_review_all_that_was_not_checked(forum):
    assert not forum.post(SPANISH).open_case

    forum.set(reviews_unchecked=True)

    assert forum.post(f"{SPANISH} Saludos.").open_case.cause == "language"
    assert not forum.post(FINE).open_case


def test_a_guess_at_another_language_holds_but_never_removes(forum):
    forum.set(remove_threshold=0.6)

    assert forum.post(f"Fuck you, stupid idiot. {SPANISH} {SPANISH}").status == "held"
    assert forum.post(RUDE).status == "removed"
