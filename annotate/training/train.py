"""Train a candidate from a community's labels, and let the gate decide if it goes live."""

from collections.abc import Callable
from dataclasses import asdict, replace

import numpy as np

from annotate.models import TrainingRun
from annotate.training.splits import assign_splits
from ml.metrics.evaluation import curves, measure
from ml.scores import VERDICTS, Context, Floats
from ml.serving.cascade import Cascade
from ml.serving.files import pack
from ml.training import recipes
from ml.training.community import gate
from ml.training.community.behaviour import pass_rates
from ml.training.community.context_head import fit_context_head
from ml.training.community.splits import Splitter
from ml.training.dataset import Dataset, Sample
from moderation.labels.standing import Labelled, training_labels, unjudged
from moderation.models import Community, Label
from moderation.record.errors import Refused
from moderation.scoring.context import contexts
from moderation.scoring.live_model import cascade_of, has_an_old_base, version_name
from moderation.scoring.versions import make_live, save_version

# Called with the share that is done and the name of the step. Raises if the run was cancelled.
StepCallback = Callable[[float, str], None]

_MIN_PER_CLASS_TO_TRAIN = 10
_MIN_PER_CLASS_TO_GATE = 3
_MIN_NEW_TO_GATE = 10
_MAX_BACKGROUND = 2000
_DECISIONS_PER_OTHER_LABEL = 10
_MAX_WITH_CONTEXT = 4000
_MIN_ERROR_TO_DOUBT = 0.85
_MAX_DOUBTED = 30


def train(run: TrainingRun, on_progress: StepCallback) -> None:
    """Set the run's state, message, results and version; or raise Refused, saying why not."""
    community = run.community
    if is_upgrade := has_an_old_base(community):
        run.results = {"replaces_an_old_base": True}
    on_progress(0, "Reading the labels")
    splitter = assign_splits(community)
    labels = training_labels(community)
    training = [label for label in labels if label.split == Label.Split.TRAINING]
    held_out = [label for label in labels if label.split == Label.Split.GATE]
    _check_enough(training, held_out)
    # After an erasure a version is made all the same, for an admin to make live.
    stale = None if is_upgrade else _stale_gate(community, held_out)
    if stale and not community.knows_erased_text:
        raise Refused(stale.reason)

    base, live = (cascade_of(community, version) for version in (None, community.live_model))
    for model in (base, live):
        model.bert.prepare()
    by_revision = _contexts(run, live, training, held_out)
    samples = [
        Sample(
            label.text,
            VERDICTS[label.value],
            by_revision.get(label.revision, Context()),
            label.weight,
            label.sampling_weight,
        )
        for label in training
    ]
    data = Dataset(samples, background=_background(community, training, splitter), gated=True)

    def on_fit_progress(share: float) -> None:
        on_progress(0.05 + 0.8 * share, f"Learning from {len(training):,} labels")

    on_fit_progress(0)
    job = recipes.Job(base, data, recipes.Options(**run.options), on_fit_progress)
    trained = recipes.train(run.recipe, job)
    candidate = trained.cascade

    on_progress(0.85, "Comparing it with the live model")
    comparison = gate.Comparison(
        np.array([label.value for label in held_out]),
        np.array([label.sampling_weight for label in held_out]),
        *(_scores(model, held_out, by_revision) for model in (live, candidate)),
    )
    if len(trained.out_of_fold) and (head := fit_context_head(samples, trained.out_of_fold)):
        with_context = replace(candidate, last=head)
        scores = _scores(with_context, held_out, by_revision)
        against_text_alone = replace(comparison, live=comparison.candidate, candidate=scores)
        if gate.ranks_better(against_text_alone).passed:
            candidate, comparison = with_context, replace(comparison, candidate=scores)
    # The new base sees harms that the old one's labels hardly hold, so it need prove no gain.
    checks = (
        [gate.ranks_no_worse(comparison)]
        if is_upgrade
        else [
            gate.ranks_better(comparison),
            gate.catches_as_much(comparison, community.review_threshold),
            gate.is_as_well_calibrated(comparison),
        ]
    )
    checks.append(gate.keeps_behaviour(pass_rates(base), pass_rates(candidate)))
    checks += [stale] if stale else []
    metrics = measure(
        comparison.labels, comparison.candidate, community.review_threshold, comparison.weights
    )
    about = {"recipe": run.recipe, "options": run.options, **data.about()}

    on_progress(1, "Saving it")
    run.version = save_version(community, *pack(candidate, **about, metrics=asdict(metrics)))
    run.results |= {
        "against": version_name(community.live_model),
        "checks": [asdict(check) for check in checks],
        "live": curves(comparison.labels, comparison.live, comparison.weights),
        "candidate": curves(comparison.labels, comparison.candidate, comparison.weights),
        "last_gate_label": max(label.id for label in held_out),
        "doubted": _doubted(training, trained.out_of_fold) if len(trained.out_of_fold) else [],
    }
    if failed := [check.reason for check in checks if not check.passed]:
        raise Refused(" ".join(failed))
    make_live(community, run.version, by=None)
    run.state, run.message = run.State.PROMOTED, checks[0].reason


def _contexts(
    run: TrainingRun, live: Cascade, training: list[Labelled], held_out: list[Labelled]
) -> dict[int, Context]:
    records = recipes.reads_records(run.recipe) or bool(live.last and live.last.reads_records)
    # The default recipe fits only a few weights to context, and must stay quick.
    chosen = training[-_MAX_WITH_CONTEXT:] if run.recipe == recipes.DEFAULT else training
    return contexts(run.community, [label.revision for label in chosen + held_out], records=records)


def _check_enough(training: list[Labelled], held_out: list[Labelled]) -> None:
    if (
        _minority_count(training) < _MIN_PER_CLASS_TO_TRAIN
        or _minority_count(held_out) < _MIN_PER_CLASS_TO_GATE
    ):
        removed = sum(label.value for label in training + held_out)
        raise Refused(
            f"There are too few labels to learn from and test on: {removed:,} removed and "
            f"{len(training) + len(held_out) - removed:,} kept. It takes about 25 of each that "
            "the model did not pick itself."
        )


def _stale_gate(community: Community, held_out: list[Labelled]) -> gate.Check | None:
    """Return a failed check if too few held-out labels are new since the last version."""
    # Trying again and again on the same labels would let a lucky version through in the end.
    if not (last := community.training_runs.exclude(version=None).order_by("pk").last()):
        return None
    missing = _MIN_NEW_TO_GATE - sum(one.id > last.results["last_gate_label"] for one in held_out)
    reason = (
        "A new version needs new labels to be tested on. "
        f"It takes about {5 * missing} more decisions or spot checks."
    )
    return gate.Check(False, reason) if missing > 0 else None


def _minority_count(labels: list[Labelled]) -> int:
    removed = sum(label.value for label in labels)
    return min(removed, len(labels) - removed)


def _background(community: Community, training: list[Labelled], splitter: Splitter) -> list[str]:
    """Return unjudged comments to train on: fewer, the more labels come from ordinary comments."""
    decisions = sum(
        label.source == Label.Source.DECISION or bool(label.group) for label in training
    )
    count = min(
        max(decisions - _DECISIONS_PER_OTHER_LABEL * (len(training) - decisions), 0),
        _MAX_BACKGROUND,
    )
    texts = unjudged(community).values_list("current__text", flat=True)[:count]
    return [text for text in texts if splitter.choose(text) == Label.Split.TRAINING]


def _scores(model: Cascade, labels: list[Labelled], by_revision: dict[int, Context]) -> Floats:
    results = model.score(
        [one.text for one in labels], [by_revision.get(one.revision, Context()) for one in labels]
    )
    return np.array([result.score for result in results])


def _doubted(training: list[Labelled], out_of_fold: Floats) -> list[tuple[int, float]]:
    """Return the id and out-of-fold score of the labels that the model disagrees with most."""
    weights = [label.weight for label in training]
    errors = np.abs(out_of_fold - [label.value for label in training]) * weights
    worst = np.argsort(-errors)[:_MAX_DOUBTED]
    return [
        (training[i].id, round(float(out_of_fold[i]), 3))
        for i in worst
        if errors[i] >= _MIN_ERROR_TO_DOUBT
    ]
