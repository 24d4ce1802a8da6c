import pytest

from ml.serving.files import base_model
from moderation.communities.create import create_community
from tests.helpers import SPANISH, Forum

pytestmark = pytest.mark.slow


def test_a_community_on_the_multilingual_base_reads_spanish_and_german(db):
    base_model("multilingual").bert.prepare()
    forum = Forum(create_community("foro", base="multilingual"))
    rude = [
        "Eres un imbécil y todo el mundo aquí te odia.",
        "Du bist ein dummer Idiot und alle hier hassen dich.",
    ]

    comments = forum.post_many([SPANISH, *rude])

    assert [bool(comment.open_case) for comment in comments] == [False, True, True]
    assert all(comment.score.checked for comment in comments)
