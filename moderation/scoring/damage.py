"""Go back to the base model when a live version's file is damaged."""

import logging
from contextlib import suppress

from ml.serving.files import BadModel
from moderation.alerts.notices import raise_notice
from moderation.models import Community, Notice
from moderation.record.change import changing
from moderation.record.errors import Conflict
from moderation.scoring.files import is_whole
from moderation.scoring.live_model import LiveModel, live_model
from moderation.scoring.versions import make_live

logger = logging.getLogger(__name__)


def working_model(community: Community) -> LiveModel:
    """Return the live model, having stepped back from one that cannot be loaded."""
    try:
        return live_model(community)
    except BadModel:
        _step_back(community)
        return live_model(community)


def check_models() -> None:
    """Look at the files, which a process that has loaded them would not read again."""
    for community in Community.objects.exclude(live_model=None).select_related("live_model"):
        if community.live_model and not is_whole(community.live_model.manifest):
            _step_back(community)


def _step_back(community: Community) -> None:
    # A conflict means that another process has dealt with it.
    with suppress(Conflict), changing(community) as change:
        make_live(community, None, by=None, why="One of its files is damaged or missing.")
        raise_notice(change, Notice.Kind.DAMAGED, add=1)
        logger.error("A model file of %s is damaged. It uses the base model.", community.slug)
