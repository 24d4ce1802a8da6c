"""Make a version from a community's labels, and make it live if it passes its checks."""

from collections import Counter
from collections.abc import Callable
from dataclasses import asdict

from annotate.models import TrainingRun
from annotate.training.candidates import Candidate, on_all_labels, with_a_gate
from ml.scores import THRESHOLD
from ml.serving.files import pack
from ml.training.recipes import DEFAULT
from moderation.record.errors import Refused
from moderation.scoring.live_model import has_an_old_base
from moderation.scoring.versions import make_live, save_version

# Called with the share that is done and the name of the step. Raises if the run was cancelled.
StepCallback = Callable[[float, str], None]

_MIN_ERROR_TO_DOUBT = 0.85
_MAX_DOUBTED = 30
_MAX_FLAGGED = 2000


def train(run: TrainingRun, on_progress: StepCallback) -> None:
    """Set the run's state, message, results and version; or raise Refused, saying why not."""
    community = run.community
    community.refresh_from_db()
    if has_an_old_base(community):
        run.results = {"replaces_an_old_base": True}
    on_progress(0, "Reading the labels")
    make = on_all_labels if run.recipe == DEFAULT else with_a_gate
    candidate = make(run, lambda share: on_progress(0.05 + 0.85 * share, "Learning"))

    on_progress(1, "Saving it")
    about = {"recipe": run.recipe, "options": run.options, **candidate.data.about()}
    run.version = save_version(community, *pack(candidate.cascade, **about))
    run.results |= candidate.results | _findings(candidate)
    run.save(update_fields=["results", "version"])
    if failed := [check.reason for check in candidate.checks if not check.passed]:
        raise Refused(" ".join(failed))
    make_live(community, run.version, by=None)
    run.state = run.State.PROMOTED
    run.message = (
        f"It learned from {len(candidate.data.samples):,} labels, and shows no sign of harm."
        if run.recipe == DEFAULT
        else candidate.checks[0].reason
    )


def _findings(candidate: Candidate) -> dict[str, object]:
    """Return what the run keeps of its labels: ids and figures, and no text."""
    by_error = sorted(
        (
            (abs(score - label.value) * label.weight, label.id, round(score, 3))
            for label, score in candidate.unseen
        ),
        reverse=True,
    )
    flagged = sorted(
        (label.id, round(score, 4))
        for label, score in candidate.unseen
        if score >= THRESHOLD and label.sampling_weight
    )
    # If all are noise, nobody's go against the rest.
    noise = candidate.set_aside if len(candidate.set_aside) < len(candidate.unseen) else []
    return {
        "checks": [asdict(check) for check in candidate.checks],
        "doubted": [row[1:] for row in by_error[:_MAX_DOUBTED] if row[0] >= _MIN_ERROR_TO_DOUBT],
        "flagged": flagged[-_MAX_FLAGGED:],
        # By user's id; None for imports.
        "set_aside": Counter(label.by for label in noise).most_common(),
    }
