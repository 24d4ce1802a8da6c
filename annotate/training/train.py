"""Train a candidate from a community's labels, and let the gate decide if it goes live."""

from collections.abc import Callable
from dataclasses import asdict, replace

import numpy as np

from annotate.models import TrainingRun
from annotate.training.splits import assign_sides
from ml.metrics.evaluation import curves, measure
from ml.scores import VERDICTS, Context, Floats
from ml.serving.cascade import Cascade
from ml.serving.files import pack
from ml.training import recipes
from ml.training.community import gate
from ml.training.community.behaviour import behaviour
from ml.training.community.context_head import fit_context_head
from ml.training.community.splits import Sides
from ml.training.dataset import Dataset, Sample
from moderation.labels.standing import Labelled, training_labels, unjudged
from moderation.models import Community, Label
from moderation.record.errors import Refused
from moderation.scoring.context import contexts
from moderation.scoring.live_model import cascade_of, version_name
from moderation.scoring.versions import make_live, save_version

# Told the share of the run that is done, and what it is doing. Raises if it was cancelled.
Report = Callable[[float, str], None]

_FEWEST_TO_TRAIN = 10
_FEWEST_TO_GATE = 3
_FEWEST_NEW_TO_GATE = 10
_MOST_BACKGROUND = 2000
_DECISIONS_TO_AN_OTHER = 10
_MOST_WITH_CONTEXT = 4000
_DOUBT = 0.85
_MOST_DOUBTED = 30


def train(run: TrainingRun, report: Report) -> None:
    """Set the run's state, message, results and version; or raise Refused, saying why not."""
    community = run.community
    report(0, "Reading the labels")
    sides = assign_sides(community)
    labels = training_labels(community)
    taught = [label for label in labels if label.split == Label.Split.TRAINING]
    held_out = [label for label in labels if label.split == Label.Split.GATE]
    _check_enough(taught, held_out)
    # After an erasure a version is made all the same, for an admin to make live.
    if (stale := _stale_gate(community, held_out)) and not community.knows_erased_text:
        raise Refused(stale.reason)

    base, live = (cascade_of(community, version) for version in (None, community.live_model))
    for model in (base, live):
        model.bert.prepare()
    around = _contexts(run, live, taught, held_out)
    samples = [
        Sample(
            label.text,
            VERDICTS[label.value],
            around.get(label.revision, Context()),
            label.weight,
            label.sampling_weight,
        )
        for label in taught
    ]
    data = Dataset(samples, background=_background(community, taught, sides), gated=True)

    def learning(share: float) -> None:
        report(0.05 + 0.8 * share, f"Learning from {len(taught):,} labels")

    learning(0)
    job = recipes.Job(base, data, recipes.Options(**run.options), learning)
    trained = recipes.train(run.recipe, job)
    candidate = trained.cascade

    report(0.85, "Comparing it with the live model")
    trial = gate.Trial(
        np.array([label.value for label in held_out]),
        np.array([label.sampling_weight for label in held_out]),
        *(_scores(model, held_out, around) for model in (live, candidate)),
    )
    if len(trained.unseen) and (head := fit_context_head(samples, trained.unseen)):
        with_context = replace(candidate, last=head)
        scores = _scores(with_context, held_out, around)
        if gate.ranks_better(replace(trial, live=trial.candidate, candidate=scores)).passed:
            candidate, trial = with_context, replace(trial, candidate=scores)
    checks = [
        gate.ranks_better(trial),
        gate.catches_as_much(trial, community.review_threshold),
        gate.is_as_well_calibrated(trial),
        gate.behaves(behaviour(base), behaviour(candidate)),
    ]
    checks += [stale] if stale else []
    metrics = measure(trial.labels, trial.candidate, community.review_threshold, trial.weights)
    about = {"recipe": run.recipe, "options": run.options, **data.about()}

    report(1, "Saving it")
    run.version = save_version(community, *pack(candidate, **about, metrics=asdict(metrics)))
    run.results = {
        "against": version_name(community.live_model),
        "checks": [asdict(check) for check in checks],
        "live": curves(trial.labels, trial.live, trial.weights),
        "candidate": curves(trial.labels, trial.candidate, trial.weights),
        "last_gate_label": max(label.id for label in held_out),
        "doubted": _doubted(taught, trained.unseen) if len(trained.unseen) else [],
    }
    if failed := [check.reason for check in checks if not check.passed]:
        raise Refused(" ".join(failed))
    make_live(community, run.version, by=None)
    run.state, run.message = run.State.PROMOTED, checks[0].reason


def _contexts(
    run: TrainingRun, live: Cascade, taught: list[Labelled], held_out: list[Labelled]
) -> dict[int, Context]:
    records = recipes.reads_records(run.recipe) or bool(live.last and live.last.reads_records)
    # The default recipe fits only a few weights to context, and must stay quick.
    chosen = taught[-_MOST_WITH_CONTEXT:] if run.recipe == recipes.DEFAULT else taught
    return contexts(run.community, [label.revision for label in chosen + held_out], records=records)


def _check_enough(taught: list[Labelled], held_out: list[Labelled]) -> None:
    if _fewer_class(taught) < _FEWEST_TO_TRAIN or _fewer_class(held_out) < _FEWEST_TO_GATE:
        removed = sum(label.value for label in taught + held_out)
        raise Refused(
            f"There are too few labels to learn from and test on: {removed:,} removed and "
            f"{len(taught) + len(held_out) - removed:,} kept. It takes about 25 of each that "
            "the model did not pick itself."
        )


def _stale_gate(community: Community, held_out: list[Labelled]) -> gate.Check | None:
    """Trying again and again on the same labels would let a lucky version through in the end."""
    if not (last := community.training_runs.exclude(version=None).order_by("pk").last()):
        return None
    missing = _FEWEST_NEW_TO_GATE - sum(
        one.id > last.results["last_gate_label"] for one in held_out
    )
    reason = (
        "A new version needs new labels to be tested on. "
        f"It takes about {5 * missing} more decisions or spot checks."
    )
    return gate.Check(False, reason) if missing > 0 else None


def _fewer_class(labels: list[Labelled]) -> int:
    removed = sum(label.value for label in labels)
    return min(removed, len(labels) - removed)


def _background(community: Community, taught: list[Labelled], sides: Sides) -> list[str]:
    """Ordinary comments, unless enough labels are on others than the few that stood out."""
    decisions = sum(label.source == Label.Source.DECISION or bool(label.group) for label in taught)
    count = min(
        max(decisions - _DECISIONS_TO_AN_OTHER * (len(taught) - decisions), 0), _MOST_BACKGROUND
    )
    texts = unjudged(community).values_list("current__text", flat=True)[:count]
    return [text for text in texts if sides.choose(text) == Label.Split.TRAINING]


def _scores(model: Cascade, labels: list[Labelled], around: dict[int, Context]) -> Floats:
    results = model.score(
        [one.text for one in labels], [around.get(one.revision, Context()) for one in labels]
    )
    return np.array([result.score for result in results])


def _doubted(taught: list[Labelled], unseen: Floats) -> list[tuple[int, float]]:
    gaps = np.abs(unseen - [label.value for label in taught]) * [one.weight for one in taught]
    worst = np.argsort(-gaps)[:_MOST_DOUBTED]
    return [(taught[i].id, round(float(unseen[i]), 3)) for i in worst if gaps[i] >= _DOUBT]
