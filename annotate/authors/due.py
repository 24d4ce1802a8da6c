"""The communities whose authors are due to be ranked again."""

from django.db.models import Max, Q
from django.utils import timezone

from annotate.models import Network


def due_networks() -> dict[Network, list[int]]:
    """Return each with the state of the record that it would be ranked for."""
    rested = Network.objects.filter(Q(rests_until=None) | Q(rests_until__lte=timezone.now()))
    states = {
        network: [
            network.cursor,
            network.community.events.aggregate(last=Max("number"))["last"],
            network.community.labels.count(),
        ]
        for network in rested.filter(cursor__gt=0).select_related("community")
    }
    return {network: state for network, state in states.items() if state != network.ranked}
