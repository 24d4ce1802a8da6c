"""Work out each author's centralities and risk."""

import math
from datetime import timedelta

import numpy as np
from django.db.models import F
from django.db.models.functions import Length
from django.utils import timezone

from annotate.authors.due import due_networks
from annotate.models import Network, Standing
from ml.authors.risk import History, Ranking, rank
from moderation.models import Community
from moderation.models.origin import MAY_PROFILE
from moderation.record.change import CHUNK
from moderation.record.locks import writing
from moderation.scoring.author_records import known_at

# The next ranking waits this many times as long as the last took, so ranking takes 1% of a core.
_PAUSE_FACTOR = 100
_MIN_PAUSE = timedelta(minutes=2)


def rank_authors() -> None:
    for network, state in due_networks().items():
        began = timezone.now()
        aucs = _rank(network.community)
        pause = max(_PAUSE_FACTOR * (timezone.now() - began), _MIN_PAUSE)
        done = {"ranked": state, "ranked_at": began, "rests_until": began + pause, "aucs": aucs}
        Network.objects.filter(pk=network.pk).update(**done)


def _rank(community: Community) -> tuple[float, float] | None:
    ids, history = _history(community)
    if not len(history.at):
        return None
    ranking = rank(history, max(timezone.now().timestamp(), history.at[-1] + 1))
    for start in range(0, len(ids), 5 * CHUNK):
        _store(community, ids, ranking, range(start, min(start + 5 * CHUNK, len(ids))))
    return ranking.aucs


def _history(community: Community) -> tuple[np.ndarray, History]:
    """Return each author's id, and the history in which they are numbered in that order."""
    comments = community.comments.filter(
        erased=False, author__isnull=False, current__origin__in=MAY_PROFILE
    )
    removed_at = _removals(community)
    fields = ("pk", "author", "created_at", "score__value", Length("current__text"))
    rows = (
        (
            author,
            at.timestamp(),
            math.nan if score is None else score,
            length,
            removed_at.get(id, math.inf),
        )
        for id, author, at, score, length in comments.values_list(*fields).iterator(10_000)
    )
    table = np.fromiter(rows, (float, 5))
    author, at, score, length, removed = table[table[:, 1].argsort(kind="stable")].T
    edges = community.ties.exclude(source=F("target")).values_list("source", "target", "created_at")
    ties = np.fromiter(((a, b, at.timestamp()) for a, b, at in edges.iterator(10_000)), (float, 3))
    ids = np.union1d(author, ties[:, :2])
    ties[:, :2] = np.searchsorted(ids, ties[:, :2])
    return ids.astype(int), History(
        len(ids), np.asarray(np.searchsorted(ids, author)), at, score, length, removed, ties
    )


def _removals(community: Community) -> dict[int, float]:
    """Return, by comment id, when each removal by a person became known."""
    # The policy's removals would only repeat the score.
    past = community.labels.filter(
        source="import", value=True, withdrawn_at=None, revision__comment__decision=None
    )
    fields = ("revision__comment", "source", "created_at", "revision__comment__created_at")
    imported = {id: known_at(*rest) for id, *rest in past.values_list(*fields)}
    here = community.decisions.filter(verdict="remove", by__isnull=False, comment__decision=F("pk"))
    return imported | {id: at.timestamp() for id, at in here.values_list("comment", "created_at")}


def _store(community: Community, ids: np.ndarray, ranking: Ranking, rows: range) -> None:
    def features(row: int) -> dict[str, float]:
        found = {name: float(values[row]) for name, values in ranking.features.items()}
        return {
            name: float(f"{value:.4g}") for name, value in found.items() if not math.isnan(value)
        }

    standings = {
        int(ids[row]): Standing(
            author_id=ids[row], community=community, risk=ranking.risk[row], features=features(row)
        )
        for row in rows
    }
    with writing(community.pk, bulk=True):
        left = community.authors.filter(pk__in=standings, erased=False).values_list("pk", flat=True)
        Standing.objects.bulk_create(
            [standings[id] for id in left],
            update_conflicts=True,
            update_fields=["risk", "features"],
            unique_fields=["author"],
        )
