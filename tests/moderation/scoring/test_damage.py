import shutil
from unittest.mock import patch

import pytest
from django.core.files.base import ContentFile
from django.core.files.storage import default_storage

from ml.serving.bert import Bert
from ml.serving.cascade import Cascade
from ml.serving.encoders import compiled_folder
from ml.serving.files import pack
from moderation.models import Status
from moderation.record.errors import Conflict
from moderation.scoring.damage import check_models
from moderation.scoring.live_model import _live
from moderation.scoring.versions import make_live, save_version, stored_names
from tests.helpers import RUDE, THREAT, automate, fresh, later, score_all


@pytest.fixture
def damaged(community, model):
    """A live version, in one of whose files a bit has flipped."""
    version = save_version(community, *pack(model))
    make_live(community, version, by=None)
    name = min(stored_names(community.versions.all()))
    with default_storage.open(name) as file:
        content = bytearray(file.read())
    content[-1] ^= 1
    default_storage.delete(name)
    default_storage.save(name, ContentFile(content))
    _live.clear()
    return version


def test_with_a_damaged_version_the_base_model_scores_and_admins_are_told(damaged, forum, as_ada):
    comment = forum.post(RUDE)

    assert (comment.score.model, bool(comment.open_case)) == ("base", True)
    assert "A model file was damaged" in as_ada.get("/c/forum/", follow=True).text


def test_damage_is_found_with_no_traffic_and_that_version_cannot_return(damaged, community, ada):
    check_models()

    assert fresh(community).live_model is None
    with pytest.raises(Conflict, match="damaged"):
        make_live(community, damaged, by=ada.user)


@pytest.mark.slow
def test_a_truncated_bert_is_compiled_again(model, tmp_path, monkeypatch):
    whole = compiled_folder(model.bert.sha256)
    monkeypatch.setenv("FLAGDESK_CACHE", str(tmp_path))
    copy = shutil.copytree(whole, tmp_path / whole.name) / "bert.onnx"
    copy.write_bytes(copy.read_bytes()[:1000])
    bert = Bert(model.bert.encoder, model.bert.adapter)

    assert not bert.ready
    bert.prepare()
    assert bert.predict([RUDE]) == pytest.approx(model.bert.predict([RUDE]), abs=1e-4)


def test_while_the_model_fails_automations_apply_and_later_it_is_scored(forum, community):
    automate(community, "hold", words=["kill you"])
    comment = forum.send(THREAT)

    with patch.object(Cascade, "score", side_effect=RuntimeError):
        for minute in range(6):
            with later(minutes=minute):
                score_all()
    assert (fresh(comment).status, fresh(comment).score) == (Status.HELD, None)

    with later(minutes=30):
        score_all()
    assert fresh(comment).score.value > 0.5
