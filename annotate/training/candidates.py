"""Train a candidate and check it: the default recipe for harm, and the others for a gain."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

from annotate.models import TrainingRun
from annotate.training.samples import as_samples, labels_in_order
from annotate.training.splits import assign_splits
from ml.metrics.evaluation import curves
from ml.progress import ProgressCallback
from ml.serving.cascade import Cascade
from ml.training import recipes
from ml.training.community import gate, harm
from ml.training.community.context_head import proven_context_head
from ml.training.dataset import Dataset
from moderation.labels.standing import Labelled, may_train, unjudged
from moderation.models import Community, Label
from moderation.record.errors import Refused
from moderation.scoring.live_model import cascade_of, has_an_old_base, version_name

_FEWEST_LABELS = 15
_FEWEST_REMOVED = 3
_FEWEST_TO_TRAIN = 10
_FEWEST_TO_GATE = 3
_FEWEST_NEW_TO_GATE = 10
_MAX_BACKGROUND = 2000
_DECISIONS_PER_OTHER_LABEL = 10
# The default recipe fits only a few weights to context, and must stay quick.
_MAX_WITH_CONTEXT = 4000
_TRAFFIC = 1000
_TRAFFIC_LENGTH = 2000


@dataclass(frozen=True)
class Candidate:
    cascade: Cascade
    data: Dataset
    checks: list[gate.Check]
    # Labels, each with the score of a fit that had not seen it.
    unseen: list[tuple[Labelled, float]]
    set_aside: list[Labelled] = field(default_factory=list)
    # What else the run keeps.
    results: dict[str, Any] = field(default_factory=dict)


def on_all_labels(run: TrainingRun, on_progress: ProgressCallback) -> Candidate:
    """Adapt the base model. It is the base where the labels say nothing, so no gain is asked."""
    community = run.community
    labels = labels_in_order(community)
    removed = sum(label.value for label in labels)
    if len(labels) < _FEWEST_LABELS or removed < _FEWEST_REMOVED:
        raise _too_few(labels, "about 25 decisions, with a few removals among them")
    samples = as_samples(community, labels, records=True, most_with_context=_MAX_WITH_CONTEXT)
    base = cascade_of(community, None).remembering()
    data = Dataset(samples, background=_background(community, labels), gated=True)
    trained = recipes.train(run.recipe, recipes.Job(base, data, on_progress=on_progress))

    recent = may_train(community).values_list("current__text", flat=True)[:_TRAFFIC]
    context = proven_context_head(samples, trained.out_of_fold)
    trained = replace(trained, cascade=replace(trained.cascade, last=context))
    checks = harm.checks(base, trained, samples, list({text[:_TRAFFIC_LENGTH] for text in recent}))
    return Candidate(
        trained.cascade,
        data,
        checks,
        unseen=list(zip(labels, trained.out_of_fold.tolist(), strict=True)),
        set_aside=[labels[row] for row in trained.set_aside],
    )


def with_a_gate(run: TrainingRun, on_progress: ProgressCallback) -> Candidate:
    """Train a recipe that starts from nothing, and test it on the labels that are held out."""
    community = run.community
    splitter = assign_splits(community)
    labels = labels_in_order(community)
    training = [label for label in labels if label.split == Label.Split.TRAINING]
    held_out = [label for label in labels if label.split == Label.Split.GATE]
    if _minority(training) < _FEWEST_TO_TRAIN or _minority(held_out) < _FEWEST_TO_GATE:
        raise _too_few(labels, "about 25 of each for this recipe")
    # After an erasure a version is made all the same, for an admin to make live.
    stale = _stale_gate(community, held_out)
    if stale and not community.knows_erased_text:
        raise Refused(stale[0].reason)

    samples, tests = (
        as_samples(
            community, some, records=recipes.reads_records(run.recipe), most_with_context=len(some)
        )
        for some in (training, held_out)
    )
    unlike_the_gates = [
        text
        for text in _background(community, training)
        if splitter.choose(text) == Label.Split.TRAINING
    ]
    base = cascade_of(community, None).remembering()
    base.bert.prepare()
    data = Dataset(samples, background=unlike_the_gates, gated=True)
    job = recipes.Job(base, data, recipes.Options(**run.options), on_progress)
    cascade = recipes.train(run.recipe, job).cascade

    name, rival = _rival(community, recipes.Job(base, data))
    truth, weights = np.array([(one.value, one.sampling_weight) for one in held_out]).T
    texts, contexts = [one.text for one in tests], [one.context for one in tests]
    before, after = (gate.scores_of(model, texts, contexts) for model in (rival, cascade))
    found = gate.Comparison(truth == 1, weights, before, after)
    checks = [
        gate.ranks_better(found),
        gate.catches_as_much(found, community.review_threshold),
        gate.is_as_well_calibrated(found),
        harm.keeps_behaviour(base, cascade),
    ]
    results = {
        "against": name,
        "live": curves(found.labels, found.rival, weights),
        "candidate": curves(found.labels, found.candidate, weights),
        "last_gate_label": max(label.id for label in held_out),
    }
    unseen = list(zip(held_out, found.candidate.tolist(), strict=True))
    return Candidate(cascade, data, checks + stale, unseen, results=results)


def _rival(community: Community, job: recipes.Job) -> tuple[str, Cascade]:
    """Return the model to beat. A live default has seen the gate's labels, so it is fitted anew."""
    live = community.live_model
    if live and (live.manifest["recipe"] == recipes.DEFAULT or has_an_old_base(community)):
        return "the default recipe", recipes.train(recipes.DEFAULT, job).cascade
    cascade = cascade_of(community, live)
    cascade.bert.prepare()
    return version_name(live), cascade


def _too_few(labels: Sequence[Labelled], needed: str) -> Refused:
    removed = sum(label.value for label in labels)
    return Refused(
        f"There are too few labels to learn from: {removed:,} removed and "
        f"{len(labels) - removed:,} kept. It takes {needed}."
    )


def _stale_gate(community: Community, held_out: list[Labelled]) -> list[gate.Check]:
    """Return a failed check if too few held-out labels are new since the last such run."""
    # Trying again and again on the same labels would let a lucky version through in the end.
    gated = community.training_runs.filter(results__has_key="last_gate_label")
    if has_an_old_base(community) or not (last := gated.order_by("pk").last()):
        return []
    missing = _FEWEST_NEW_TO_GATE - sum(
        label.id > last.results["last_gate_label"] for label in held_out
    )
    reason = f"This recipe needs new labels to be tested on: about {5 * missing} more decisions."
    return [gate.Check(False, reason)] if missing > 0 else []


def _minority(labels: list[Labelled]) -> int:
    removed = sum(label.value for label in labels)
    return min(removed, len(labels) - removed)


def _background(community: Community, labels: list[Labelled]) -> list[str]:
    """Return unjudged comments to train on: fewer, the more labels come from ordinary comments."""
    picked = sum(
        label.chance in (None, 1) and label.source != Label.Source.IMPORT for label in labels
    )
    count = picked - _DECISIONS_PER_OTHER_LABEL * (len(labels) - picked)
    texts = unjudged(community).values_list("current__text", flat=True)
    return list(texts[: min(max(count, 0), _MAX_BACKGROUND)])
