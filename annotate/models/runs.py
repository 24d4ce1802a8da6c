"""What training runs and explorations share: a worker takes them, and may die with them."""

from datetime import timedelta

from django.db import models
from django.utils import timezone


class RunQuerySet[Run: models.Model](models.QuerySet[Run]):
    def take(self, pk: int) -> bool:
        """Mark the run as running. Return False if it no longer waits."""
        waiting = self.filter(pk=pk, state="waiting")
        return bool(waiting.update(state="running", alive_at=timezone.now()))

    def end_dead(self, silent_for: timedelta) -> None:
        dead = self.filter(state="running", alive_at__lt=timezone.now() - silent_for)
        dead.update(state="failed", message="The run was stopped before it ended.")
