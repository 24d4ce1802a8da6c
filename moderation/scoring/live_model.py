"""Which model a community scores with."""

from dataclasses import dataclass, replace

from ml.serving.cascade import Cascade
from ml.serving.files import Manifest, base_model, is_on_an_old_base, unpack
from ml.serving.rules import Rules
from moderation.models import Community, ModelVersion
from moderation.models.scoring import BASE_MODEL
from moderation.scoring.files import read_file, stored_name

# One version for each community, as some recipes' take hundreds of megabytes.
_live: dict[int, tuple[Manifest, Cascade]] = {}
_rules: dict[int, tuple[object, Rules]] = {}


@dataclass(frozen=True)
class LiveModel:
    name: str
    cascade: Cascade


def live_model(community: Community) -> LiveModel:
    """Return the model that the community scores with now, without waiting for BERT."""
    cascade = cascade_of(community, community.live_model)
    cascade.bert.prepare_in_background()
    return LiveModel(version_name(community.live_model), with_rules(community, cascade))


def with_rules(community: Community, cascade: Cascade) -> Cascade:
    """Attach the rules that were learned on this cascade's BERT."""
    learned = community.learned_rules.filter(adapter_sha256=cascade.bert.sha256).order_by("key")
    if not (state := list(learned.values_list("key", "data_sha256"))):
        return cascade
    if (known := _rules.get(community.pk)) is None or known[0] != state:
        known = _rules[community.pk] = state, Rules(dict(learned.values_list("key", "head")))
    return replace(cascade, rules=known[1])


def cascade_of(community: Community, version: ModelVersion | None) -> Cascade:
    """Load the version, or for None the community's base model."""
    if not version:
        return base_model(community.base)
    if (known := _live.get(community.pk)) and known[0] == version.manifest:
        return known[1]
    manifest = version.manifest
    cascade = unpack(manifest, lambda file: read_file(stored_name(manifest, file)) or b"")
    if version.pk == community.live_model_id:
        _live[community.pk] = version.manifest, cascade
    return cascade


def version_name(version: ModelVersion | None) -> str:
    return version.name if version else BASE_MODEL


def has_an_old_base(community: Community) -> bool:
    """Whether the live version was trained from the base model of an earlier release."""
    return community.live_model is not None and is_on_an_old_base(community.live_model.manifest)
