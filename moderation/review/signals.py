"""Lets the policy, which is above this folder, hear of what it must follow."""

from django.dispatch import Signal

# Sent with `change`, `comments` and `by`, in the transaction in which a person decided or undid.
judged = Signal()
