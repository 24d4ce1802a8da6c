import pytest

from ml.serving.bert import Bert, BertUnavailable
from ml.serving.files import BASE_FOLDER, BadModel, pack, unpack
from tests.helpers import FINE, RUDE


def test_a_model_scores_the_same_after_it_is_packed_and_shares_its_bert(model):
    manifest, files = pack(model)

    copy = unpack(manifest, files.__getitem__)

    assert copy.score([FINE, RUDE]) == model.score([FINE, RUDE])
    assert copy.bert is model.bert


def test_a_changed_file_is_refused(model):
    manifest, files = pack(model)

    with pytest.raises(BadModel, match="hash"):
        unpack(manifest, lambda name: files[name] + b" ")


def test_the_shipped_weights_are_under_ten_megabytes():
    assert sum(file.stat().st_size for file in BASE_FOLDER.rglob("*.*")) < 10_000_000


def test_an_encoder_with_other_weights_is_refused(model, tmp_path, monkeypatch):
    (tmp_path / "model.safetensors").write_bytes(b"something else")
    monkeypatch.setenv("FLAGDESK_ENCODER_FOLDER", str(tmp_path))
    monkeypatch.setenv("FLAGDESK_CACHE", str(tmp_path))

    with pytest.raises(BertUnavailable, match="not hold the expected"):
        Bert(model.bert.encoder, model.bert.adapter).prepare()
