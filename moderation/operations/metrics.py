"""Prometheus metrics, read from the database, so that every web process gives the same."""

from collections.abc import Iterator

from django.conf import settings
from django.db.models import Count, Sum
from django.http import Http404, HttpRequest, HttpResponse
from django.utils import timezone
from django.utils.crypto import constant_time_compare
from prometheus_client import CONTENT_TYPE_LATEST, generate_latest
from prometheus_client.core import CounterMetricFamily, GaugeMetricFamily, Metric
from prometheus_client.registry import Collector

from moderation.cases.queue import waiting_count
from moderation.models import Community, Delivery, ScoringJob, Tally
from moderation.scoring.health import health, oldest_unscored


def metrics(request: HttpRequest) -> HttpResponse:
    given, token = request.headers.get("Authorization", ""), settings.METRICS_TOKEN
    if not token or not constant_time_compare(given, f"Bearer {token}"):
        raise Http404
    return HttpResponse(generate_latest(_Site()), content_type=CONTENT_TYPE_LATEST)


class _Site(Collector):
    def collect(self) -> Iterator[Metric]:
        state, communities, now = health(), list(Community.objects.all()), timezone.now()
        yield GaugeMetricFamily("flagdesk_scoring_up", "A scoring worker is alive", state.scoring)
        yield GaugeMetricFamily("flagdesk_bert_ready", "BERT can be used", state.bert == "ready")

        waiting = Delivery.objects.filter(state__in=Delivery.OPEN)
        arrived = Tally.objects.filter(name="arrived")
        figures = {
            ("comments_total", "Comments received"): arrived.values_list("community").annotate(
                Sum("count")
            ),
            ("scoring_jobs", "Texts that wait for a score"): ScoringJob.objects.values_list(
                "community"
            ).annotate(Count("pk")),
            ("scoring_wait_seconds", "How long the oldest new text has waited"): [
                (c.pk, (now - (oldest_unscored(c) or now)).total_seconds()) for c in communities
            ],
            ("open_cases", "Cases that wait for a person"): [
                (c.pk, waiting_count(c)) for c in communities
            ],
            ("open_deliveries", "Deliveries that have not arrived"): waiting.values_list(
                "connection__community"
            ).annotate(Count("pk")),
        }
        for (name, about), rows in figures.items():
            kind = CounterMetricFamily if name.endswith("_total") else GaugeMetricFamily
            family, values = kind(f"flagdesk_{name}", about, labels=["community"]), dict(rows)
            for community in communities:
                family.add_metric([community.slug], values.get(community.pk, 0))
            yield family
