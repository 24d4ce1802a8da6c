"""Carry out what the policy says: when a text is scored, reported or decided."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from datetime import timedelta
from functools import cached_property
from typing import Any

from ml.scores import Result
from moderation.alerts.notices import raise_notice
from moderation.cases.rank import open_case, rank, route
from moderation.models import Automation, Case, Comment, Event, Hit, Notice, Status, User, Verdict
from moderation.policy import actions
from moderation.policy.conditions import OF_REPORTS
from moderation.policy.copies import release_copies
from moderation.policy.gather import automations_of, facts_of, policy_of, stored_result
from moderation.policy.outcome import Match, Outcome, outcome
from moderation.policy.sanctions import STRIKES, lift_unfounded, sanction_for
from moderation.record.change import Change
from moderation.review.copies import Original
from moderation.review.decide import record_decisions


class Enforcer:
    """Applies a community's policy to some comments, within one change."""

    def __init__(
        self,
        change: Change,
        results: Mapping[Comment, Result],
        copies: Mapping[int, Original] | None = None,
        *,
        as_of_now: bool = False,
    ) -> None:
        self.change, self.policy = change, policy_of(change.community)
        self._facts = facts_of(results, self.policy.automations, change.now if as_of_now else None)
        self._copies = copies or {}
        self._removed: list[Comment] = []
        self._over_cap = 0
        for comment, facts in self._facts.items():
            if copy := self._copies.get(comment.pk):
                facts.is_copy, facts.copies_are_removed = True, copy.removes

    def outcome(self, comment: Comment, applies: Callable[[Automation], bool]) -> Outcome:
        return outcome(self._facts[comment], self.policy, applies)

    def set_status(self, comment: Comment, found: Outcome) -> None:
        """Give a comment that no person has decided its status, and sanction its author."""
        if found.status == Status.REMOVED and self._is_within_cap():
            self._remove(comment, found.remover)
        else:
            status = Status.VISIBLE if found.status == Status.VISIBLE else Status.HELD
            self.change.log(Event.Kind.SCORED, comment, status)
        self.sanction(comment, found)

    def review(self, comment: Comment, found: Outcome, cause: Case.Cause | None) -> None:
        """Record the automations' hits, and open the comment's case if it needs one."""
        for match in found.matches:
            self.hit(comment, match)
        # Whatever is held must reach a person, though the policy may have changed since.
        cause = cause or (Case.Cause.MODEL if comment.status == Status.HELD else None)
        if cause and _is_undecided(comment):
            open_case(self.change, comment, cause)
        self.route(comment, found)
        if found.is_urgent and (case := comment.open_case):
            case.marked_urgent = True
            rank(self.change, case, urgent=True)

    def route(self, comment: Comment, found: Outcome) -> None:
        """Send the comment's cases to its team. One that was routed already stays where it is."""
        if not (found.team and (team_id := self._teams.get(found.team))):
            return
        comment.team_id = team_id
        self.change.save(comment)
        if (case := comment.open_case) and not case.is_routed:
            route(self.change, case, team_id)

    def sanction(self, comment: Comment, found: Outcome) -> None:
        for match in found.sanctions:
            sanction_for(self.change, comment, self.hit(comment, match))

    def hit(self, comment: Comment, match: Match) -> Hit:
        key = (comment.revision.pk, match.automation.pk)
        if key not in self._hits:
            self._hits[key] = Hit(revision_id=key[0], on=match.on, created_at=self.change.now)
            self.change.save(self._hits[key])
        self._hits[key].automation = match.automation
        return self._hits[key]

    def finish(self) -> None:
        if self._over_cap:
            raise_notice(self.change, Notice.Kind.REMOVAL_CAP, add=self._over_cap)
        _count_strikes(self.change, self._removed)

    def _remove(self, comment: Comment, remover: Match | None) -> None:
        copy = self._copies.get(comment.pk)
        original = copy.removal if copy and copy.removes and not remover else None
        cited = self.policy.rules.get(remover.then[actions.REMOVE]) if remover else None
        rule = original.rule if original else cited
        (decision,) = record_decisions(self.change, [comment], Verdict.REMOVE, by=None, rule=rule)
        decision.copy_of, decision.hit = original, remover and self.hit(comment, remover)
        self._removed.append(comment)

    def _is_within_cap(self) -> bool:
        is_within = self._removed_earlier + len(self._removed) < self.change.community.removal_cap
        self._over_cap += not is_within
        return is_within

    @cached_property
    def _removed_earlier(self) -> int:
        since = self.change.now - timedelta(hours=1)
        return self.change.community.decisions.filter(by=None, created_at__gt=since).count()

    @cached_property
    def _teams(self) -> dict[str, int]:
        return dict(self.change.community.teams.filter(retired=False).values_list("name", "pk"))

    @cached_property
    def _hits(self) -> dict[tuple[int, int], Hit]:
        stored = Hit.objects.filter(revision__in=[comment.current_id for comment in self._facts])
        return {(hit.revision_id, hit.automation_id): hit for hit in stored}


def after_a_report(change: Change, comment: Comment) -> None:
    """Apply the automations that go by reports. One that is not yet scored gets its turn then."""
    if not (comment.score and (counting := automations_of(change.community).using(*OF_REPORTS))):
        return
    enforcer = Enforcer(change, _results([comment]))
    found = enforcer.outcome(comment, lambda automation: automation in counting)
    if comment.is_account or not (comment.is_live and _is_undecided(comment)):
        enforcer.route(comment, found)
        return
    if any(
        not match.then.keys().isdisjoint({actions.HOLD, actions.REMOVE}) for match in found.matches
    ):
        # Only the automation may hide it: thresholds have had their turn.
        enforcer.set_status(comment, found if found.remover else replace(found, status=Status.HELD))
    else:
        enforcer.sanction(comment, found)
    enforcer.review(comment, found, None)
    enforcer.finish()


def after_decisions(change: Change, comments: Sequence[Comment], by: User, **_: Any) -> None:
    """Follow a person's decision or undo: a removal is a strike, and its fall takes back more."""
    _count_strikes(change, [one for one in comments if one.status == Status.REMOVED])
    # A first Keep of what was never hidden, the usual case, takes nothing back.
    restored = [
        one
        for one in comments
        if one.status != Status.REMOVED
        and (
            not one.decision
            or one.decision.previous_id
            or one.decision.previous_status != Status.VISIBLE
        )
    ]
    if restored:
        change.write()
        lift_unfounded(change, restored)
        release_copies(change, restored, by)


def _count_strikes(change: Change, removed: Sequence[Comment]) -> None:
    if not (removed and automations_of(change.community).using(STRIKES)):
        return
    change.write()
    results = _results(removed)
    enforcer = Enforcer(change, results, as_of_now=True)
    for comment in results:
        found = enforcer.outcome(comment, _sanctions_for_strikes)
        for match in found.matches:
            enforcer.hit(comment, match)
        enforcer.sanction(comment, found)


def _sanctions_for_strikes(automation: Automation) -> bool:
    then = actions.parsed(automation.then)
    return STRIKES in automation.when and (actions.WARN in then or actions.MUTE in then)


def _is_undecided(comment: Comment) -> bool:
    return comment.status in (Status.VISIBLE, Status.HELD) and not comment.decision_id


def _results(comments: Sequence[Comment]) -> dict[Comment, Result]:
    return {comment: stored_result(comment.score) for comment in comments if comment.score}
