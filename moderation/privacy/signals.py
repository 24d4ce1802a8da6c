"""Lets the apps above this one hear of what they must follow."""

from django.dispatch import Signal

# Sent with `person`, inside the transaction, just before their name is replaced.
erasing = Signal()
