"""Train the weights that Flagdesk ships: python -m ml.training DATA_FOLDER"""

import hashlib
import math
import random
from argparse import ArgumentParser
from pathlib import Path

from platformdirs import user_cache_path

from ml.serving.bert import Bert
from ml.serving.encoders import Encoder
from ml.serving.files import BASE_FOLDER, pack, write_folder
from ml.training.base.bert import fit_adapter
from ml.training.base.blend import calibrated_cascade
from ml.training.base.data import BaseData
from ml.training.base.ngram_tiers import fit_ngram_tiers

ENCODER = Encoder(
    name="sentence-transformers/all-MiniLM-L6-v2",
    sha256="53aa51172d142c89d9012cce15ae4d6cc0ca6895895114379cacb4fab128d9db",
    layers=4,
    rank=64,
)


def main() -> None:
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the sets that docs/model-card.md lists")
    parser.add_argument("--out", type=Path, default=BASE_FOLDER)
    parser.add_argument("--passes", type=float, default=3)
    parser.add_argument("--adapter", type=Path, help="go on from this adapter")
    parser.add_argument("--cache", type=Path, default=user_cache_path("flagdesk"))
    options = parser.parse_args()
    options.cache.mkdir(parents=True, exist_ok=True)

    rng = random.Random(0)
    data = BaseData.load(options.data, options.cache, rng)
    adapter = options.adapter.read_bytes() if options.adapter else b""
    if passes := [data.one_pass(rng) for _ in range(math.ceil(options.passes))]:
        if part := options.passes % 1:
            passes[-1] = rng.sample(passes[-1], round(part * len(passes[-1])))
        adapter = fit_adapter(passes, ENCODER, rng, adapter)
    ngram_tiers = fit_ngram_tiers(data.for_ngrams(random.Random(0)))
    bert = Bert(ENCODER, adapter)
    bert.prepare()

    data_hash = hashlib.sha256(
        repr([example.text for example in data.examples]).encode()
    ).hexdigest()
    about = {"recipe": "base", "examples": len(data.examples), "data_sha256": data_hash}
    write_folder(options.out, *pack(calibrated_cascade(ngram_tiers, bert, data.held_out), **about))


if __name__ == "__main__":
    main()
