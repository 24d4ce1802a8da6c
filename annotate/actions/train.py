"""Train a candidate from a community's labels, and let the gate decide if it goes live."""

import hashlib
from dataclasses import asdict

from annotate.models import TrainingRun
from ml.bert import BertUnavailable
from ml.files import base_model, pack
from ml.training import gate
from ml.training.adapt import adapt
from moderation.actions.versions import make_live, save_version
from moderation.errors import Conflict
from moderation.queries.labels import training_labels, unjudged_texts
from moderation.queries.models import cascade_of

_FEWEST_TO_TRAIN = 10
_FEWEST_TO_GATE = 5
_MOST_BACKGROUND = 2000


def train(run: TrainingRun) -> None:
    """Set the run's state, message and version."""
    community = run.community
    taught: dict[str, bool] = {}
    held_out: dict[str, bool] = {}
    for text, label in training_labels(community).items():
        (held_out if gate.is_held_out(text) else taught)[text] = label
    if _fewer_class(taught) < _FEWEST_TO_TRAIN or _fewer_class(held_out) < _FEWEST_TO_GATE:
        removed = sum(taught.values()) + sum(held_out.values())
        run.state = run.State.DECLINED
        run.message = (
            f"There are too few labels to learn from: {removed:,} removed and "
            f"{len(taught) + len(held_out) - removed:,} kept. It takes about 25 of each."
        )
        return

    base, live = base_model(), cascade_of(community.live_model)
    try:
        base.bert.prepare()
        live.bert.prepare()
    except BertUnavailable as error:
        run.message = f"Training needs BERT, which cannot be had. {error}"
        return
    ordinary = unjudged_texts(community, min(len(taught), _MOST_BACKGROUND))
    background = [text for text in ordinary if text not in taught and not gate.is_held_out(text)]
    candidate = adapt(base, list(taught), list(taught.values()), background)

    before, after = ([r.score for r in model.score(list(held_out))] for model in (live, candidate))
    outcome = gate.compare(list(held_out.values()), before, after, community.review_threshold)
    files = pack(
        candidate,
        recipe=run.recipe,
        examples=len(taught),
        data_sha256=hashlib.sha256(ascii(sorted(taught.items())).encode()).hexdigest(),
        metrics=asdict(outcome.candidate),
    )
    run.version = save_version(community, *files)
    run.state, run.message = run.State.DECLINED, outcome.reason
    if outcome.passed:
        try:
            make_live(community, run.version, by=None)
            run.state = run.State.PROMOTED
        except Conflict as conflict:
            run.message = str(conflict)


def _fewer_class(labels: dict[str, bool]) -> int:
    removed = sum(labels.values())
    return min(removed, len(labels) - removed)
