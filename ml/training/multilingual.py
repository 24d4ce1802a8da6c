"""Train the multilingual base model: python -m ml.training.multilingual DATA_FOLDER

It learns from English alone. The encoder, which puts translations close together, does the rest.
"""

import random
from argparse import ArgumentParser
from dataclasses import replace
from pathlib import Path

from platformdirs import user_cache_path

from ml.serving.bert import Bert
from ml.serving.encoders import Encoder
from ml.serving.files import BASES, base_model, pack, write_folder
from ml.training.base.bert import fit_adapter
from ml.training.base.blend import calibrated_cascade
from ml.training.base.data import BaseData

ENCODER = Encoder(
    name="sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2",
    sha256="eaa086f0ffee582aeb45b36e34cdd1fe2d6de2bef61f8a559a1bbc9bd955917b",
    layers=12,
    rank=8,
)
# As the encoder's model card lists them.
_LANGUAGES = """
    ar bg ca cs da de el en es et fa fi fr gl gu he hi hr hu hy id it ja ka ko ku lt lv mk mn mr ms
    my nl no pl pt ro ru sk sl sq sr sv th tr uk ur vi zh
"""
_EXAMPLES = 60_000


def main() -> None:
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the sets that docs/model-card.md lists")
    parser.add_argument("--out", type=Path, default=BASES["multilingual"])
    options = parser.parse_args()

    rng, ngram_tiers = random.Random(0), base_model().ngram_tiers
    cache = user_cache_path("flagdesk", ensure_exists=True)
    data = BaseData.load(options.data, cache, rng)
    one_pass = rng.sample(data.one_pass(rng), _EXAMPLES)
    bert = Bert(ENCODER, fit_adapter([one_pass], ENCODER, rng))
    bert.prepare()

    cascade = calibrated_cascade(ngram_tiers, bert, data.held_out, bert_alone=True)
    cascade = replace(cascade, languages=tuple(_LANGUAGES.split()))
    manifest, files = pack(cascade, recipe="base", examples=_EXAMPLES)
    del files["tiers.safetensors"]
    write_folder(options.out, manifest, files)


if __name__ == "__main__":
    main()
