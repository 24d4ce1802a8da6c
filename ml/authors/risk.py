"""Rank authors by the chance that people will remove a later comment of theirs."""

from dataclasses import dataclass

import numpy as np
from sklearn.ensemble import RandomForestClassifier
from sklearn.metrics import roc_auc_score

from ml.authors.graph import adjacency, centralities, undirected
from ml.authors.record import DAY, REPEAT_OFFENDER, removal_rate
from ml.scores import THRESHOLD, Floats

MAX_COMMENTS_PER_AUTHOR = 200
# The forest's features come from this first share of the comments, and its labels from the rest.
_TRAINING_CUT = 0.7
_MIN_PER_CLASS = 20


@dataclass(frozen=True)
class History:
    """A community's comments, in order of time, and its ties. Authors are numbered from 0."""

    authors: int
    author: np.ndarray
    at: Floats
    # NaN where there is none.
    score: Floats
    length: Floats
    # When a person's removal of it became known; infinite if never.
    removed_at: Floats
    # A row for each: source, target and time.
    ties: Floats


@dataclass(frozen=True)
class Ranking:
    features: dict[str, Floats]
    risk: Floats
    # The forest's out-of-bag AUC, and the AUC of the past removal rate.
    aucs: tuple[float, float] | None


def features_at(history: History, now: float) -> dict[str, Floats]:
    """Return each author's features, from only what was known before `now`."""
    rows = _latest(history.author, np.flatnonzero(history.at < now))
    author, score = history.author[rows], history.score[rows]

    def total(values: np.ndarray) -> Floats:
        return np.bincount(author, values, history.authors).astype(float)

    def mean(values: np.ndarray, among: np.ndarray) -> Floats:
        return total(np.where(among, values, 0)) / np.where(total(among), total(among), np.nan)

    every, scored = np.ones(len(rows), bool), ~np.isnan(score)
    comments, removed = total(every), total(history.removed_at[rows] < now)
    rate = removal_rate(removed, comments)
    ties = history.ties[history.ties[:, 2] < now].astype(np.int64)
    graph = adjacency(history.authors, ties[:, 0], ties[:, 1])
    return {
        "comments": comments,
        "removed": removed,
        "removal rate": rate,
        "mean score": mean(score, scored),
        "share flagged": mean(score >= THRESHOLD, scored),
        "mean length": mean(history.length[rows], every),
        "mean age in days": mean((now - history.at[rows]) / DAY, every),
        "offending neighbours": undirected(graph) @ (rate > REPEAT_OFFENDER),
        **centralities(graph),
    }


def rank(history: History, now: float) -> Ranking:
    """Give each author a risk: a random forest's, or their past removal rate if that is better."""
    present = features_at(history, now)
    cut = history.at[int(_TRAINING_CUT * len(history.at))]
    both, offends = later_removals(history, cut)
    if min(offends.sum(), (~offends).sum()) < _MIN_PER_CLASS:
        return Ranking(present, present["removal rate"], None)
    past = features_at(history, cut)
    forest = new_forest().fit(feature_matrix(past)[both], offends)
    predictions = (forest.oob_decision_function_[:, 1], past["removal rate"][both])
    forest_auc, baseline = (float(roc_auc_score(offends, predicted)) for predicted in predictions)
    risk = (
        forest.predict_proba(feature_matrix(present))[:, 1]
        if forest_auc > baseline
        else present["removal rate"]
    )
    return Ranking(present, risk, (forest_auc, baseline))


def later_removals(history: History, cut: float) -> tuple[np.ndarray, np.ndarray]:
    """Return the authors who wrote on both sides of the cut, and who had a later one removed."""
    later = history.at >= cut
    both = np.intersect1d(history.author[~later], history.author[later])
    return both, np.isin(both, history.author[later & np.isfinite(history.removed_at)])


def new_forest(seed: int = 0) -> RandomForestClassifier:
    return RandomForestClassifier(min_samples_leaf=20, oob_score=True, n_jobs=-1, random_state=seed)


def feature_matrix(features: dict[str, Floats]) -> Floats:
    return np.column_stack(list(features.values()))


def _latest(author: np.ndarray, rows: np.ndarray) -> np.ndarray:
    """Keep each author's last MAX_COMMENTS_PER_AUTHOR rows."""
    rows = rows[np.argsort(author[rows], kind="stable")]
    ends = np.searchsorted(author[rows], author[rows], side="right")
    latest: np.ndarray = rows[ends - np.arange(len(rows)) <= MAX_COMMENTS_PER_AUTHOR]
    return latest
